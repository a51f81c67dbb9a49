import { isIP } from 'node:net';
import type { ConnectionOptions, SecureContext } from 'node:tls';
import type { RedisOptions } from 'ioredis';
import type { RedisRefusals } from './redis-refusals.ts';

const REDIS_PORT = 6379;
const SENTINEL_PORT = 26_379;

/** Where Redis is, and how to get in. */
export interface RedisAccess {
  /** With `sentinel`, its host is a Sentinel. Its user, password and database are always the primary's. */
  url: string;
  password?: string;
  tlsName?: string;
  /** Asked for at each connection. */
  tlsContext?(): SecureContext;
  sentinel?: { name: string; others: string[]; password?: string };
  /** With it, the host in `url` is any node of a Redis Cluster, as are `others`. */
  cluster?: { others: string[] };
  /** Shared by the connections of one process. Without it, a connection keeps its own. */
  refusals?: RedisRefusals;
}

function endpoint({ hostname, port }: URL, usualPort: number): { host: string; port: number } {
  return { host: hostname.replace(/[[\]]/g, ''), port: Number(port || usualPort) };
}

/** The client's options that say where to connect, and as whom. */
export function connectionOptions(access: RedisAccess): Omit<RedisOptions, 'replyMapping'> {
  const { sentinel, tlsName, tlsContext } = access;
  const url = new URL(access.url);
  const first = endpoint(url, sentinel ? SENTINEL_PORT : REDIS_PORT);
  const secure: ConnectionOptions = {
    // Hosted services route by this name, which Node does not send unasked.
    servername: tlsName ?? (sentinel || isIP(first.host) ? undefined : first.host),
    // The client copies these options at each connection, and so gets renewed files.
    get secureContext(): SecureContext | undefined {
      return tlsContext?.();
    },
  };
  const tls = url.protocol === 'rediss:' ? secure : undefined;
  const direct = {
    ...first,
    username: decodeURIComponent(url.username) || undefined,
    password: access.password ?? (decodeURIComponent(url.password) || undefined),
    db: Number(url.pathname.slice(1)),
    tls,
  };
  if (!sentinel) return direct;
  return {
    ...direct,
    name: sentinel.name,
    sentinels: [first, ...sentinel.others.map((other) => endpoint(new URL(`redis://${other}`), SENTINEL_PORT))],
    sentinelPassword: sentinel.password,
    sentinelTLS: tls,
    enableTLSForSentinelMode: true,
    // The client never forgets a Sentinel that it has heard of, and would wait for each replaced pod in turn.
    updateSentinels: false,
    failoverDetector: true,
  };
}

/** The nodes that a client asks for the others, and how it gets into each. */
export function clusterOptions(access: RedisAccess): {
  seeds: { host: string; port: number }[];
  login: Pick<RedisOptions, 'username' | 'password' | 'tls'>;
} {
  const { username, password, tls } = connectionOptions(access);
  const urls = [access.url, ...(access.cluster?.others ?? []).map((other) => `redis://${other}`)];
  return { seeds: urls.map((url) => endpoint(new URL(url), REDIS_PORT)), login: { username, password, tls } };
}

const REFUSED_LOGIN = /NOAUTH|WRONGPASS|NOPERM/;

export function isRefusedLogin({ message }: Error): boolean {
  return REFUSED_LOGIN.test(message);
}

const ADVICE: [sign: RegExp, advice: string][] = [
  [REFUSED_LOGIN, 'check the user and password in --redis, or --redis-password'],
  [/CLUSTERDOWN/, 'the cluster does not serve all its slots; check it with redis-cli --cluster check'],
  [/ALTNAME/, 'its certificate is for another name; set --redis-tls-name to that name'],
  [/CERT_HAS_EXPIRED|CERT_NOT_YET_VALID/, 'its certificate is out of date; renew it, or check the clock'],
  [/ERR_SSL.*ALERT/, 'it wants a client certificate that it trusts; check --redis-tls-cert and --redis-tls-key'],
  [/CERT|UNABLE_TO_VERIFY/, 'its certificate is not trusted; set --redis-tls-ca to the authority that signed it'],
];

/** `certain` if the cause is known. Redis's errors can quote a command, password included, so no text is passed on. */
export function explainFailure(
  { message, code }: Error & { code?: string },
  { url, sentinel }: RedisAccess,
): { reason: string; advice: string; certain: boolean } {
  const secure = url.startsWith('rediss:');
  if (sentinel && /^(All sentinels|failed to connect to sentinel)/.test(message)) {
    const login = REFUSED_LOGIN.exec(message)?.[0];
    if (login) return { reason: login, advice: 'check --redis-sentinel-password', certain: true };
    // The client keeps to itself why a connection to a Sentinel failed.
    const trust = secure ? ', and that --redis-tls-ca and --redis-tls-name fit its certificate' : '';
    const advice = `check that --redis points to a Sentinel that watches --redis-sentinel-name ${sentinel.name}${trust}`;
    return { reason: 'no Sentinel names a primary', advice, certain: false };
  }
  const reason = code ?? /^[A-Z]{3,}\b/.exec(message)?.[0] ?? 'no answer';
  const known = ADVICE.find(([sign]) => sign.test(reason))?.[1];
  // A Redis that wants a client certificate may reset the connection before its alert is read.
  const scheme = secure
    ? 'redis:// if it has no TLS, with --redis-tls-cert if it asks for one'
    : 'rediss:// if it has TLS';
  const advice = known ?? `check that it is running, and that --redis points to it (${scheme})`;
  return { reason, advice, certain: known !== undefined };
}
