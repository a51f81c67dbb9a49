/** Throws if something that the code guarantees does not hold. That is a bug, never bad input. */
export function invariant(holds: unknown, guarantee: string): asserts holds {
  if (!holds) throw new Error(`broken invariant: ${guarantee}`);
}
