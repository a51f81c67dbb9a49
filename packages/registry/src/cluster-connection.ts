import { Cluster, type Redis } from 'ioredis';
import { clusterOptions, type RedisAccess } from './redis-access.ts';
import {
  type ConnectionEvents,
  FAIL_FAST,
  type RedisConnection,
  reconnectDelayMs,
  type Scripts,
  TIMEOUT_MS,
} from './redis-connection.ts';

/** While a primary is out of reach, the cluster is asked this often whether a replica has taken its place. */
const LOOK_AGAIN_MS = 500;

/** A failure is no moment to learn of a replica that was added since the start. */
const REFRESH_MS = 60_000;

/** A script whose keys are on their way to another node is tried this often, for most of a call's time limit. */
const MOVING_RETRY_MS = 50;
const MAX_REDIRECTIONS = 30;

/** A client of Redis Cluster. While one primary is away, only the calls for its slots fail. */
export class ClusterConnection implements RedisConnection {
  readonly client: Cluster;
  readonly #events: ConnectionEvents;
  #reached = new Set<Redis>();
  #connected = false;
  #timer: NodeJS.Timeout | undefined;
  #closed = false;

  constructor(access: RedisAccess, scripts: Scripts, events: ConnectionEvents) {
    const { seeds, login } = clusterOptions(access);
    this.#events = events;
    this.client = new Cluster(seeds, {
      redisOptions: { ...login, ...FAIL_FAST },
      scripts,
      enableOfflineQueue: false,
      // It would keep to itself why a cluster is not ready. A call says so.
      enableReadyCheck: false,
      clusterRetryStrategy: reconnectDelayMs,
      clusterNodeRetryStrategy: reconnectDelayMs,
      slotsRefreshTimeout: TIMEOUT_MS,
      slotsRefreshInterval: REFRESH_MS,
      retryDelayOnFailover: 0,
      retryDelayOnClusterDown: 0,
      retryDelayOnTryAgain: MOVING_RETRY_MS,
      maxRedirections: MAX_REDIRECTIONS,
    });
    const given = seeds.length;
    // The client reads this list again when it reconnects, by when every node in the settings may have been replaced.
    this.client.on('refresh', () => {
      const known = this.client
        .nodes()
        .map(({ options }) => ({ host: options.host as string, port: options.port as number }));
      if (known.length > 0) seeds.splice(given, Infinity, ...known);
    });
    const review = (): void => this.#review();
    this.client.on('+node', (node: Redis) => {
      node.on('ready', review).on('close', review);
      // The client asks a seed for the slots on a connection whose errors it drops. This one tells why that fails.
      if (this.client.status === 'connecting') node.connect().catch(() => {});
    });
    this.client.on('ready', review).on('refresh', review).on('close', review);
    this.client.on('error', events.error).on('node error', (error: Error, address: string) => {
      // A replica that is away fails no call.
      const isIt = ({ options }: Redis): boolean => `${options.host}:${options.port}` === address;
      if (!this.client.nodes('slave').some(isIt)) events.error(error);
    });
  }

  get connected(): boolean {
    return this.#connected && this.client.status === 'ready';
  }

  get whole(): boolean {
    return this.connected && this.#reached.size === this.client.nodes('master').length;
  }

  redial(): void {
    this.client.refreshSlotsCache();
  }

  close(): void {
    this.#closed = true;
    clearTimeout(this.#timer);
    this.client.disconnect();
  }

  #review(): void {
    if (this.#closed) return;
    const primaries = this.client.status === 'ready' ? this.client.nodes('master') : [];
    // The client would connect at the first call, and refuse the next ones until it is done.
    for (const node of primaries) if (node.status === 'wait') node.connect().catch(() => {});
    const [before, wasConnected] = [this.#reached, this.#connected];
    const reached = primaries.filter(({ status }) => status === 'ready');
    this.#reached = new Set(reached);
    const awaited = !wasConnected && primaries.some(({ status }) => status === 'connecting' || status === 'connect');
    this.#connected = reached.length > 0 && !awaited;
    if (reached.length < primaries.length) this.#timer ??= setTimeout(() => this.#lookAgain(), LOOK_AGAIN_MS);
    if (this.#connected && (!wasConnected || reached.some((node) => !before.has(node)))) this.#events.ready();
  }

  #lookAgain(): void {
    if (this.client.status !== 'ready') {
      this.#timer = undefined;
      return;
    }
    this.client.refreshSlotsCache((error) => {
      this.#timer = undefined;
      // No known node answers. The names in the settings may lead to new addresses by now.
      if (error && !this.#closed && this.client.status === 'ready') this.client.disconnect(true);
      else this.#review();
    });
  }
}
