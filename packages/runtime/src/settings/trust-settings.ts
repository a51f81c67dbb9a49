import { isIP } from 'node:net';
import { FLEET_ROLES, flagNames, type Setting } from './setting.ts';
import { filePath, isHost, isHostPort, isLoopback, secretText, text, toggle, type ValueKind } from './value-kinds.ts';

const roles = FLEET_ROLES;

const dnsName = text('name', 'a DNS name', (given) => isHost(given) && isIP(given) === 0);

const addressList: ValueKind<string[]> = {
  placeholder: 'list',
  expected: 'host:port, or several with commas between',
  parse(given: string): string[] | undefined {
    const addresses = given.trim().split(/\s*,\s*/);
    return addresses.every(isHostPort) ? addresses : undefined;
  },
};

const flagOf = (key: string): string => flagNames(key).flag;

/** The conflict of a setting that would be ignored without others. A Redis TLS setting also needs TLS to be on. */
function needs(key: string, ...others: string[]): NonNullable<Setting['conflict']> {
  return (settings) => {
    if (settings[key] === undefined) return undefined;
    const missing = others.filter((other) => settings[other] === undefined).map(flagOf);
    if (key.startsWith('redisTls') && !String(settings.redis).startsWith('rediss:')) {
      missing.push('a --redis URL that starts with rediss://');
    }
    return missing.length > 0 ? `${flagOf(key)} needs ${missing.join(' and ')}` : undefined;
  };
}

/** How the roles trust each other, and Redis. */
export const TRUST_SETTINGS = {
  fleetSecret: {
    kind: secretText,
    secret: true,
    roles,
    help: 'What the roles prove to each other. Required unless --host is loopback',
    conflict: ({ fleetSecret, host }) =>
      fleetSecret === undefined && !isLoopback(String(host))
        ? `--fleet-secret (or KIWANO_FLEET_SECRET) is required with --host ${host}: give every role the same long random text`
        : undefined,
  },
  fleetSecretPrevious: {
    kind: secretText,
    secret: true,
    roles,
    help: 'A second secret that counts too, while a new one is rolled out',
    conflict: needs('fleetSecretPrevious', 'fleetSecret'),
  },
  fleetTlsCert: {
    kind: filePath,
    roles,
    help: "This role's PEM certificate, then any intermediates. Turns on mutual TLS between the roles",
    conflict: needs('fleetTlsCert', 'fleetTlsKey', 'fleetTlsCa'),
  },
  fleetTlsKey: {
    kind: filePath,
    secret: true,
    roles,
    help: 'The PEM key of --fleet-tls-cert',
    conflict: needs('fleetTlsKey', 'fleetTlsCert', 'fleetTlsCa'),
  },
  fleetTlsCa: {
    kind: filePath,
    roles,
    help: "The PEM authorities that sign the roles' certificates",
    conflict: needs('fleetTlsCa', 'fleetTlsCert', 'fleetTlsKey'),
  },
  fleetTlsName: {
    kind: dnsName,
    default: 'kiwano',
    roles,
    help: "The name that every role's certificate must carry, whatever its address",
  },
  redisPassword: {
    kind: secretText,
    secret: true,
    roles,
    help: 'The password of Redis, with no URL escapes. It beats one in --redis',
  },
  redisTlsCa: {
    kind: filePath,
    roles,
    help: "The PEM authorities that sign Redis's certificate. Unset, the public ones",
    conflict: needs('redisTlsCa'),
  },
  redisTlsName: {
    kind: dnsName,
    roles,
    help: "The name in Redis's certificate, if not the host that is dialed",
    conflict: needs('redisTlsName'),
  },
  redisTlsCert: {
    kind: filePath,
    roles,
    help: 'A PEM client certificate, for a Redis that asks for one',
    conflict: needs('redisTlsCert', 'redisTlsKey'),
  },
  redisTlsKey: {
    kind: filePath,
    secret: true,
    roles,
    help: 'The PEM key of --redis-tls-cert',
    conflict: needs('redisTlsKey', 'redisTlsCert'),
  },
  redisSentinelName: {
    kind: text('name', 'a name without spaces', (given) => /^[!-~]+$/.test(given)),
    roles,
    help: 'The name under which Sentinel watches the primary. With it, the host in --redis is a Sentinel',
  },
  redisSentinels: {
    kind: addressList,
    roles,
    help: 'More Sentinels, beside the one in --redis',
    conflict: needs('redisSentinels', 'redisSentinelName'),
  },
  redisSentinelPassword: {
    kind: secretText,
    secret: true,
    roles,
    help: 'The password of the Sentinels, if they have one',
    conflict: needs('redisSentinelPassword', 'redisSentinelName'),
  },
  redisCluster: {
    kind: toggle,
    roles,
    help: 'The host in --redis is a node of a Redis Cluster',
    conflict({ redisCluster, redis, redisSentinelName }): string | undefined {
      if (!redisCluster) return undefined;
      if (redisSentinelName !== undefined)
        return '--redis-cluster cannot go with --redis-sentinel-name: a cluster replaces its own primaries';
      return Number(URL.parse(String(redis))?.pathname.slice(1))
        ? '--redis-cluster has only database 0: take the number off the end of --redis'
        : undefined;
    },
  },
  redisClusterNodes: {
    kind: addressList,
    roles,
    help: 'More nodes of the cluster, for a role that starts while the one in --redis is down',
    conflict: ({ redisClusterNodes, redisCluster }) =>
      redisClusterNodes !== undefined && !redisCluster ? '--redis-cluster-nodes needs --redis-cluster' : undefined,
  },
} as const satisfies Record<string, Setting>;
