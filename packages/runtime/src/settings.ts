import {
  integer,
  isHost,
  isHostPort,
  isRedisUrl,
  isWebSocketUrl,
  oneOf,
  text,
  toggle,
  type ValueKind,
} from './value-kinds.ts';

const FLEET_ROLES = ['allocator', 'proxy', 'dispatcher', 'shard'] as const;
export const ROLE_NAMES = ['dev', ...FLEET_ROLES] as const;

/** A command that takes settings: one role of a fleet, or `dev`, which is all of them. */
export type RoleName = (typeof ROLE_NAMES)[number];

export interface Setting<Value = unknown> {
  kind: ValueKind<Value>;
  help: string;
  roles: readonly RoleName[];
  default?: Value;
  roleDefaults?: Partial<Record<RoleName, Value>>;
  required?: boolean;
  /** Its value is never repeated in a message. */
  secret?: boolean;
  /** Says why a role cannot take a value, where "must be …" would not. */
  refuse?(text: string, role: RoleName): string | undefined;
}

/** The one declaration of each setting: flag, variable, default, validation, help and reference row come from it. */
export const SETTINGS = {
  host: {
    kind: text('address', 'an IP address or a host name', isHost),
    default: '127.0.0.1',
    roles: ROLE_NAMES,
    help: 'Address to bind',
  },
  port: {
    kind: integer(0, 65_535),
    default: 0,
    roleDefaults: { dev: 7400, allocator: 7400 },
    roles: ROLE_NAMES,
    help: 'Port for HTTP and WebSocket (dev, allocator, proxy) or gRPC (dispatcher, shard). 0 takes any free one',
  },
  adminPort: {
    kind: integer(0, 65_535),
    roles: FLEET_ROLES,
    help: 'Port for /healthz, /readyz and /metrics. Unset, they are not served',
  },
  advertise: {
    kind: text('address', 'host:port, or a ws:// or wss:// URL', (given) => isHostPort(given) || isWebSocketUrl(given)),
    roles: ['dev', 'proxy', 'dispatcher', 'shard'],
    help: 'How others reach this process, if not at its host and port. Only dev and proxy take a URL',
    refuse: (given, role) =>
      (role === 'dispatcher' || role === 'shard') && !isHostPort(given) ? `must be host:port for a ${role}` : undefined,
  },
  redis: {
    kind: text('url', 'a URL such as redis://127.0.0.1:6379 or rediss://user:password@host/0', isRedisUrl),
    required: true,
    secret: true,
    roles: FLEET_ROLES,
    help: 'The Redis in which the roles find each other',
  },
  world: {
    kind: text('name', '1 to 64 characters', (given) => given.length >= 1 && given.length <= 64),
    default: 'default',
    roles: FLEET_ROLES,
    help: 'Separates fleets that share one Redis',
  },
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
  resumeGraceMs: {
    kind: integer(0, 600_000),
    default: 10_000,
    roles: ['dev', 'proxy', 'shard'],
    help: 'How long an avatar outlives a broken connection',
  },
  drainTimeoutMs: {
    kind: integer(0, 3_600_000),
    default: 20_000,
    roles: FLEET_ROLES,
    help: 'How long a role may take to hand over its work after SIGTERM',
  },
  outlineResolution: {
    kind: integer(8, 256),
    default: 64,
    roles: ['dev', 'shard'],
    help: 'How finely a shard outlines its zone for its peers',
  },
  apiKey: {
    kind: text('key', 'printable ASCII without spaces', (given) => /^[!-~]+$/.test(given)),
    secret: true,
    roles: ['dev', 'allocator'],
    help: 'Bearer key of /v1/fleet. Unset, an allocator answers 401 there, and dev makes one up',
  },
  anonymous: {
    kind: toggle,
    default: false,
    roleDefaults: { dev: true },
    roles: ['dev', 'proxy'],
    help: 'Lets anyone join without a token. This version checks no tokens, so every world is anonymous',
  },
  logLevel: {
    kind: oneOf('debug', 'info', 'warn', 'error', 'silent'),
    default: 'info',
    roleDefaults: { dev: 'warn' },
    roles: ROLE_NAMES,
    help: 'The least severe lines to log',
  },
  shards: { kind: integer(1, 64), default: 4, roles: ['dev'], help: 'How many shards to start' },
  proxies: { kind: integer(1, 16), default: 2, roles: ['dev'], help: 'How many proxies to start' },
  bots: { kind: integer(0, 20_000), default: 0, roles: ['dev'], help: 'How many bots walk the world' },
} as const satisfies Record<string, Setting>;

type Declared = typeof SETTINGS;
export type SettingKey = keyof Declared;
type ValueOf<Key extends SettingKey> = Declared[Key]['kind'] extends ValueKind<infer Value> ? Value : never;
type Defaulted = { [Key in SettingKey]: Declared[Key] extends { default: unknown } ? Key : never }[SettingKey];

export type Settings = { readonly [Key in Defaulted]: ValueOf<Key> } & {
  readonly [Key in Exclude<SettingKey, Defaulted>]?: ValueOf<Key>;
};
