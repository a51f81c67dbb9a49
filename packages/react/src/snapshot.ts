type Entry = [key: unknown, value: unknown];

interface Container {
  holds(value: unknown): boolean;
  entries(value: never): Entry[];
  create(entries: Entry[]): unknown;
}

const CONTAINERS: Container[] = [
  {
    holds: Array.isArray,
    entries: (list: unknown[]) => [...list.entries()],
    create: (entries) => entries.map(([, value]) => value),
  },
  {
    holds: (value) => typeof value === 'object' && value !== null && Object.getPrototypeOf(value) === Object.prototype,
    entries: Object.entries,
    create: Object.fromEntries,
  },
  {
    holds: (value) => value instanceof Map,
    entries: (map: Map<unknown, unknown>) => [...map],
    create: (entries) => new Map(entries),
  },
  {
    holds: (value) => value instanceof Set,
    entries: (set: Set<unknown>) => [...[...set].entries()],
    create: (entries) => new Set(entries.map(([, value]) => value)),
  },
];

/**
 * A deep copy of arrays, plain objects, maps and sets, because the SDK changes its own in place. Each part that equals
 * the same part of `previous` is that part, so React can compare by identity.
 */
export function snapshot(value: unknown, previous: unknown): unknown {
  const container = CONTAINERS.find(({ holds }) => holds(value));
  if (!container) return value;
  const before = container.holds(previous) ? container.entries(previous as never) : undefined;
  const byKey = new Map(before);
  const entries = container.entries(value as never).map(([key, part]): Entry => [key, snapshot(part, byKey.get(key))]);
  const equal =
    before?.length === entries.length &&
    entries.every(([key, part], index) => Object.is(key, before[index][0]) && Object.is(part, before[index][1]));
  return equal ? previous : container.create(entries);
}
