import { ignoreOutage } from '@kiwano/registry/pure';
import { type CallHandler, handling } from '@kiwano/rpc/messages';
import type { Clock, Log, Meter, Settings, Timer } from '@kiwano/runtime/pure';
import type { Peer, ShardContext, ShardFeature } from '@kiwano/shard-core';
import { ObjectNews, ObjectRequest, type WriteOutcome } from '../messages.pb.ts';
import { WRITE_OBJECT } from '../methods.ts';
import { depthOf, isMarker } from '../names.ts';
import { type ObjectStore, ObjectStoreMismatchError } from '../store/object-store.ts';
import { Coordinator, type CoordinatorOutput } from './coordinator.ts';

const TEND_MS = 100;

/** In a world without objects there is only the store to poll, and each timer costs an idle shard more than its work. */
const EMPTY_TEND_MS = 510;

type Host = { settings: Settings; clock: Clock; meter: Meter; log: Log };

function itemsIn({ site, peerSites, tiles, changes, outcomes }: ObjectNews): number {
  const ofTiles = tiles.reduce((sum, tile) => sum + tile.changes.length + Number(!!tile.contents), 0);
  return Number(!!site) + peerSites.length + ofTiles + changes.length + outcomes.length;
}

/** Wires a shard's coordinator to its links, the store and the clock. */
export class ShardObjects implements ShardFeature {
  readonly calls: CallHandler[] = [
    handling(WRITE_OBJECT, (write) => new Promise<WriteOutcome>((answer) => this.#coordinator.write(write, answer))),
  ];
  readonly #coordinator: Coordinator;
  readonly #host: Host;
  readonly #messages = { in: 0, out: 0 };
  #changes = 0;
  #mismatch: string | undefined;
  #saidRangeDiffers = false;
  #flushing: Timer | undefined;
  #tending: { timer: Timer; delayMs: number } | undefined;

  constructor(
    { id, toPeer, toProxy, summary }: Pick<ShardContext, 'id' | 'toPeer' | 'toProxy' | 'summary'>,
    host: Host,
    store: ObjectStore,
  ) {
    const { settings, clock } = host;
    this.#host = host;
    const output: CoordinatorOutput = {
      toPeer: (peer, news) => toPeer(peer, ObjectNews, this.#counted(news)),
      toProxy: (proxy, news) => toProxy(proxy, ObjectNews, this.#counted(news)),
      toStore: async (exchange) => {
        const reply = await store.exchange(exchange).catch((error: unknown) => this.#noteFailure(error));
        if (reply) this.#mismatch = undefined;
        this.#changes += reply?.changes.length ?? 0;
        this.#coordinator.fromStore(reply, clock.nowMs(), exchange.partition);
      },
      due: () => {
        this.#flushing ??= clock.soon(() => {
          this.#flushing = undefined;
          this.#coordinator.flush(clock.nowMs());
          if (this.#tending?.delayMs === EMPTY_TEND_MS && this.#coordinator.hasSite) this.#tendAfter(0);
        });
      },
      zone: summary,
    };
    this.#coordinator = new Coordinator(id, settings, output, store.partitions);
    this.#tendAfter(TEND_MS);
    this.#measure();
  }

  peerUp(id: string): void {
    this.#coordinator.peerUp(id);
  }

  peerDown(id: string): void {
    this.#coordinator.peerDown(id);
  }

  proxyUp(id: string): void {
    this.#coordinator.proxyUp(id);
  }

  proxyDown(id: string): void {
    this.#coordinator.proxyDown(id, this.#host.clock.nowMs());
  }

  fromPeer({ id }: Peer, payload: Uint8Array): void {
    const news = ObjectNews.decode(payload);
    this.#messages.in += itemsIn(news);
    this.#coordinator.fromPeer(id, news, this.#host.clock.nowMs());
  }

  fromProxy(id: string, payload: Uint8Array): void {
    const request = ObjectRequest.decode(payload);
    const { released, standby, followed, writes } = request;
    this.#messages.in += released.length + standby.length + followed.length + writes.length;
    this.#checkRange(id, followed.find(({ tile }) => !isMarker(tile))?.tile);
    this.#coordinator.fromProxy(id, request, this.#host.clock.nowMs());
  }

  #tendAfter(delayMs: number): void {
    const { clock } = this.#host;
    this.#tending?.timer.cancel();
    const timer = clock.after(delayMs, () => {
      this.#coordinator.tend(clock.nowMs());
      this.#tendAfter(this.#coordinator.hasSite ? TEND_MS : EMPTY_TEND_MS);
    });
    this.#tending = { timer, delayMs };
  }

  #counted(news: ObjectNews): ObjectNews {
    this.#messages.out += itemsIn(news);
    return news;
  }

  /** Changes name tiles of the shard's size, so a tile of another size is only ever loaded anew. */
  #checkRange(proxy: string, tile: string | undefined): void {
    if (tile === undefined || depthOf(tile) === this.#coordinator.depth || this.#saidRangeDiffers) return;
    this.#saidRangeDiffers = true;
    const { log, settings } = this.#host;
    log.error(
      `proxy ${proxy} has another --object-range than this shard's ${settings.objectRange}, so objects show late ` +
        'and load Redis heavily: give all proxies and shards the same',
    );
  }

  #noteFailure(error: unknown): undefined {
    if (!(error instanceof ObjectStoreMismatchError)) return ignoreOutage(error);
    if (error.message !== this.#mismatch) this.#host.log.error(`not serving objects: ${error.message}`);
    this.#mismatch = error.message;
    return undefined;
  }

  #measure(): void {
    const { meter } = this.#host;
    const sizes = (): number[] => {
      const byName = new Map<string, number>();
      for (const { name, size } of this.#coordinator.tiles) byName.set(name, (byName.get(name) ?? 0) + size);
      return [...byName.values()];
    };
    const total = (): number => sizes().reduce((sum, size) => sum + size, 0);
    const fullest = (): number => sizes().reduce((most, size) => Math.max(most, size), 0);
    meter.gauge('kiwano_shard_object_tiles', 'Tiles held, to serve or as warm copies', () => sizes().length);
    meter.gauge('kiwano_shard_objects', 'Objects in those tiles', total);
    meter.gauge('kiwano_shard_fullest_tile_objects', 'Objects in the fullest of them', fullest);
    meter.counter('kiwano_shard_object_changes_total', 'Writes and expiries committed', () => this.#changes);
    const help = 'Writes, outcomes, changes, tiles and sites exchanged with proxies and shards';
    meter.counter('kiwano_shard_object_messages_total', help, () => this.#messages, 'direction');
  }
}
