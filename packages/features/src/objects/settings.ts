import { distance, integer, type Setting, type ValuesOf } from '@kiwano/runtime/pure';

const roles = ['dev', 'proxy'] as const;

/** Shared things in the world. */
export const OBJECT_SETTINGS = {
  objectRange: {
    kind: distance,
    default: 100,
    roles: [...roles, 'shard'],
    help: 'How far an avatar sees and reaches objects',
  },
  maxObjectsInView: {
    kind: integer(1, 10_000),
    default: 500,
    roles,
    help: 'With more objects than this in range, an avatar sees the nearest',
  },
  maxObjectsPerAvatar: {
    kind: integer(0, 1_000_000),
    default: 100,
    roles,
    help: 'How many of the objects that one avatar has created may exist at a time. With 0, only trusted callers create any',
  },
  maxObjects: {
    kind: integer(0, 1_000_000_000),
    // With the longest ids and states, these fit the 512 MB of the chart's Redis.
    default: 100_000,
    roles,
    help: 'While the world has this many objects, only trusted callers create more. Keep it within the memory of Redis',
  },
} as const satisfies Record<string, Setting>;

declare module '@kiwano/runtime/settings' {
  interface Settings extends ValuesOf<typeof OBJECT_SETTINGS> {}
}
