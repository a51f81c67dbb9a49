import { ADDED_ROLES, FLEET_ROLES, ROLE_NAMES, type Setting } from './setting.ts';
import { TRUST_SETTINGS } from './trust-settings.ts';
import { advertised, integer, isHost, isHostPort, isRedisUrl, oneOf, text } from './value-kinds.ts';

/** Where a process listens, and how it meets the rest of its fleet. */
export const PROCESS_SETTINGS = {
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
    help: 'Port for HTTP and WebSocket (dev, allocator, proxy) or gRPC (the others). 0 takes any free one',
  },
  adminPort: {
    kind: integer(0, 65_535),
    roles: FLEET_ROLES,
    help: 'Port for /healthz, /readyz and /metrics. Unset, they are not served',
  },
  advertise: {
    kind: advertised,
    roles: ['dev', 'proxy', 'dispatcher', 'shard', ADDED_ROLES],
    help: 'How others reach this process, if not at its host and port. Only dev and proxy take a URL',
    refuse: (given, role) =>
      role !== 'dev' && role !== 'proxy' && !isHostPort(advertised.parse(given) ?? '')
        ? `must be host:port for ${/^[aeiou]/.test(role) ? 'an' : 'a'} ${role}`
        : undefined,
  },
  redis: {
    kind: text('url', 'a URL such as redis://127.0.0.1:6379 or rediss://user:password@host/0', isRedisUrl),
    required: FLEET_ROLES,
    secret: true,
    roles: ROLE_NAMES,
    help: 'The Redis in which the roles find each other, and objects are stored. Dev needs none, and uses one only for objects and the settings of spaces',
  },
  world: {
    kind: text('name', '1 to 64 characters', (given) => given.length >= 1 && given.length <= 64),
    default: 'default',
    roles: ROLE_NAMES,
    help: 'Separates fleets that share one Redis',
  },
  ...TRUST_SETTINGS,
  drainTimeoutMs: {
    kind: integer(0, 3_600_000),
    default: 20_000,
    roles: FLEET_ROLES,
    help: 'How long a role may take to hand over its work after SIGTERM',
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
