/** What rules read of an avatar is frozen, since a change to it would reach nobody. */
export function frozen<Value>(value: Value): Value {
  if (typeof value !== 'object' || value === null || Object.isFrozen(value)) return value;
  for (const child of Object.values(value)) frozen(child);
  return Object.freeze(value);
}

/** Empty for undefined. */
export const toText = (value: unknown): string => JSON.stringify(value) ?? '';

export const fromText = (text: string): unknown => (text === '' ? undefined : JSON.parse(text));

const decoder = new TextDecoder();

export const fromBytes = (json: Uint8Array): unknown => fromText(decoder.decode(json));
