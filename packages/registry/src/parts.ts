/** Which of so many parts a name belongs to, by FNV-1a. Stored data depends on it. */
export function partOf(name: string, parts: number): number {
  if (parts === 1) return 0;
  let hash = 0x811c9dc5;
  for (let i = 0; i < name.length; i++) hash = Math.imul(hash ^ name.charCodeAt(i), 0x01000193);
  // The low bits depend only on the low bits of each character.
  return ((hash ^ (hash >>> 16)) >>> 0) % parts;
}
