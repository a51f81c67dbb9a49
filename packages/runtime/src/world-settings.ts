import type { Setting } from './setting.ts';
import { integer, oneOf } from './value-kinds.ts';

/** Who sees whom, and how the world is shared among shards. */
export const WORLD_SETTINGS = {
  geometry: {
    kind: oneOf('plane'),
    default: 'plane',
    roles: ['dev', 'proxy', 'dispatcher', 'shard'],
    help: 'The shape of the world. A plane takes x and y',
    refuse: (given) => (given === 'sphere' ? 'cannot be sphere: this version supports only plane' : undefined),
  },
  k: {
    kind: integer(1, 6),
    default: 3,
    roles: ['dev', 'proxy', 'dispatcher', 'shard'],
    help: 'Avatars at most this many links apart are neighbors',
  },
  tickHz: {
    kind: integer(1, 60),
    default: 10,
    roles: ['dev', 'proxy', 'dispatcher', 'shard'],
    help: 'How many times a second neighborhoods are recomputed',
  },
  lingerMs: {
    kind: integer(0, 10_000),
    default: 1000,
    roles: ['dev', 'proxy', 'shard'],
    help: 'How long an avatar stays in a view after it stops being a neighbor',
  },
  splitAt: {
    kind: integer(1, 10_000_000),
    default: 5000,
    roles: ['dev', 'dispatcher', 'shard'],
    help: 'A shard that hosts more avatars recruits an idle shard. It never refuses anyone',
  },
  maxHosted: {
    kind: integer(1, 10_000_000),
    roles: ['dev', 'proxy', 'dispatcher', 'shard'],
    help: 'With this many avatars on every shard, a join gets the error overloaded',
  },
  outlineResolution: {
    kind: integer(8, 256),
    default: 64,
    roles: ['dev', 'shard'],
    help: 'How finely a shard outlines its zone for its peers',
  },
} as const satisfies Record<string, Setting>;
