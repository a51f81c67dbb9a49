import type { FleetContext } from '@kiwano/features';
import type { ListedShard, Uplink } from '@kiwano/proxy-core';
import { type Listing, type Watch, watchMembers } from '@kiwano/registry/pure';
import { Caller, type FleetSecurity, Links } from '@kiwano/rpc';
import { type LinkEvents, logged, PROXY_LINK, type ProxyToShard, ROUTE, type ShardToProxy } from '@kiwano/rpc/messages';

/** A proxy's links to the shards, and its calls to the dispatchers. */
export class GrpcUplink implements Uplink {
  shards: Listing<'shard'>[] = [];
  #dispatchers: string[] = [];
  #calls = 0;
  readonly #links: Links<ShardToProxy, ProxyToShard>;
  readonly #caller: Caller;
  readonly #watches: Watch[];

  constructor(
    self: string,
    { settings, log, registry }: FleetContext,
    security: FleetSecurity,
    events: LinkEvents<ShardToProxy>,
    onShards: (shards: ListedShard[]) => void,
  ) {
    this.#caller = new Caller(security);
    this.#links = new Links({
      ...logged(events, log, 'a shard', 'shard'),
      self,
      security,
      name: PROXY_LINK.name,
      incoming: PROXY_LINK.toDialer,
      outgoing: PROXY_LINK.fromDialer,
    });

    let misfit: Listing<'shard'> | undefined;
    this.#watches = [
      watchMembers(registry, 'shard', (shards) => {
        const { geometry } = settings;
        const other = shards.find((shard) => shard.geometry !== geometry);
        if (other && !misfit)
          log.error(
            `not using the shard at ${other.address}: it has --geometry ${other.geometry}, and this proxy ${geometry}`,
          );
        misfit = other;
        // Any other would take degrees for units, or units for degrees.
        this.shards = shards.filter((shard) => shard.geometry === geometry);
        onShards(this.shards);
      }),
      watchMembers(registry, 'dispatcher', (dispatchers) => {
        this.#dispatchers = dispatchers.map(({ address }) => address);
        this.#caller.keepOnly(this.#dispatchers);
      }),
    ];
  }

  get queuedBytes(): number {
    return this.#links.queuedBytes;
  }

  dial(targets: ListedShard[]): void {
    this.#links.dial(targets);
  }

  close(shard: string): void {
    this.#links.close(shard);
  }

  findShards(): void {
    this.#watches[0].pollNow();
  }

  send(shard: string, message: ProxyToShard): void {
    this.#links.send(shard, message);
  }

  /** Gives no shards if no dispatcher answers. */
  async route(coordinates: number[], linked: string[]): Promise<string[]> {
    const address = this.#dispatchers[++this.#calls % this.#dispatchers.length];
    const reply = address
      ? await this.#caller.call(address, ROUTE, { coordinates, linked }).catch(() => undefined)
      : undefined;
    return reply?.shards ?? [];
  }

  async stop(): Promise<void> {
    await Promise.all(this.#watches.map((watch) => watch.stop()));
    this.#links.stop();
    this.#caller.keepOnly([]);
  }
}
