import type { Point } from '@kiwano/geometry';

/** Enough for a steady figure of spacing or load, and few enough to be local. */
const MOST_MEMBERS = 32;

export interface Patch<Member> {
  members: Member[];
  /** The usual distance from one member to the next. */
  spacing: number;
}

/** Halves a crowd across its longer side, again and again. */
export function patchesOf<Member extends Point>(members: Member[]): Patch<Member>[] {
  if (members.length === 0) return [];
  let [minX, minY, maxX, maxY] = [Infinity, Infinity, -Infinity, -Infinity];
  for (const { x, y } of members)
    [minX, minY, maxX, maxY] = [Math.min(minX, x), Math.min(minY, y), Math.max(maxX, x), Math.max(maxY, y)];
  const [width, height, count] = [maxX - minX, maxY - minY, members.length];
  // A queue has no area.
  const spacing = Math.max(Math.sqrt((width * height) / count), Math.max(width, height) / count) || 1;
  if (count <= MOST_MEMBERS) return [{ members, spacing }];
  const sorted = members.toSorted(width > height ? (a, b) => a.x - b.x : (a, b) => a.y - b.y);
  return [...patchesOf(sorted.slice(0, count >> 1)), ...patchesOf(sorted.slice(count >> 1))];
}
