import { ADDED_ROLES, type Setting } from './setting.ts';
import { integer, oneOf, positive, type ValueKind } from './value-kinds.ts';

/** Hops 1 to 6, and those who linger beyond them. */
const MAX_HOP_RATES = 7;
const rate = positive(30);

const rates: ValueKind<number[]> = {
  placeholder: 'list',
  expected: `up to ${MAX_HOP_RATES} rates from 0.1 to 30 with commas between, such as 30,5,1`,
  parse(text: string): number[] | undefined {
    const list = text.split(',').map((item) => rate.parse(item.trim()) ?? 0);
    return list.length <= MAX_HOP_RATES && list.every((hz) => hz >= 0.1) ? list : undefined;
  },
};

export const distance: ValueKind<number> = {
  placeholder: 'n',
  expected: 'a distance from 0.01 to 1000000000',
  parse: (text) => (Number(text) >= 0.01 ? positive(1e9).parse(text) : undefined),
};

/** Who sees whom, and how the world is shared among shards. */
export const WORLD_SETTINGS = {
  geometry: {
    kind: oneOf('plane', 'sphere'),
    default: 'plane',
    roles: ['dev', 'proxy', 'dispatcher', 'shard', ADDED_ROLES],
    help: 'The shape of the world. A plane takes x and y. A sphere takes lat and lng in degrees, and measures in meters',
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
  range: {
    kind: distance,
    roles: ['dev', 'proxy', 'shard'],
    help: 'Nobody farther than this is seen',
  },
  nearCount: {
    kind: integer(1, 256),
    roles: ['dev', 'proxy', 'shard'],
    help: "An avatar's nearest others, up to this many, are its neighbors too, and it is theirs",
  },
  nearRadius: {
    kind: distance,
    roles: ['dev', 'proxy', 'shard'],
    help: 'Nobody farther than this counts for --near-count',
    conflict: ({ nearRadius, nearCount }) =>
      nearRadius !== undefined && nearCount === undefined ? '--near-radius needs --near-count' : undefined,
  },
  positionGrid: {
    kind: distance,
    roles: ['dev', 'proxy', 'shard'],
    help: 'Others see a position only to the nearest multiple of this',
  },
  hopHz: {
    kind: rates,
    roles: ['dev', 'proxy', 'shard'],
    help: 'Positions a second for neighbors 1 link away, 2 links away and so on. The last holds for all beyond. Unset, all come once a tick',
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
  linkAllUpTo: {
    kind: integer(0, 10_000),
    default: 8,
    roles: ['dev', 'proxy'],
    help: 'With at most this many shards, a proxy keeps a link to each. With more, it opens links as it needs them',
  },
  outlineResolution: {
    kind: integer(8, 256),
    default: 64,
    roles: ['dev', 'shard'],
    help: 'How finely a shard outlines its zone for its peers',
  },
} as const satisfies Record<string, Setting>;
