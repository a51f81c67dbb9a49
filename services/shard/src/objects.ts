import { Coordinator } from '@kiwano/objects';
import { emptyPacket, type ShardSummary } from '@kiwano/overlay';
import { ignoreOutage, type ObjectStore, ObjectStoreMismatchError } from '@kiwano/registry';
import type { OperatorServiceServer } from '@kiwano/rpc';
import { emptyFrameBatch, type FrameBatch, type ObjectNews, type PeerPacket } from '@kiwano/rpc/messages';
import { counterFrom, gaugeFrom, type RoleContext } from '@kiwano/runtime';

const TEND_MS = 100;

interface Wiring {
  toPeer(id: string, packet: PeerPacket): void;
  toProxy(id: string, batch: FrameBatch): void;
  zone(): ShardSummary;
}

function itemsIn({ site, tiles, changes, outcomes }: ObjectNews): number {
  const ofTiles = tiles.reduce((sum, tile) => sum + tile.changes.length + Number(!!tile.contents), 0);
  return Number(!!site) + ofTiles + changes.length + outcomes.length;
}

/** Wires a shard's coordinator to its links, the store and the clock. */
export class ObjectService {
  readonly #coordinator: Coordinator;
  readonly #context: RoleContext;
  readonly #timer: NodeJS.Timeout;
  readonly #messages = { in: 0, out: 0 };
  #changes = 0;
  #mismatch: string | undefined;
  #saidRangeDiffers = false;
  #flushing: NodeJS.Immediate | undefined;
  #stopped = false;

  constructor(id: string, context: RoleContext, store: ObjectStore, { toPeer, toProxy, zone }: Wiring) {
    this.#context = context;
    this.#coordinator = new Coordinator(id, context.settings, {
      toPeer: (peer, objects) => toPeer(peer, { ...emptyPacket(), objects: this.#counted(objects) }),
      toProxy: (proxy, objects) => toProxy(proxy, { ...emptyFrameBatch(), objects: this.#counted(objects) }),
      toStore: async (exchange) => {
        const reply = await store.exchange(exchange).catch((error: unknown) => this.#noteFailure(error));
        if (reply) this.#mismatch = undefined;
        this.#changes += reply?.changes.length ?? 0;
        if (!this.#stopped) this.#coordinator.fromStore(reply, performance.now());
      },
      due: () => {
        this.#flushing ??= setImmediate(() => {
          this.#flushing = undefined;
          if (!this.#stopped) this.#coordinator.flush(performance.now());
        });
      },
      zone,
    });
    this.#timer = setInterval(() => this.#coordinator.tend(performance.now()), TEND_MS);
    this.#measure();
  }

  readonly handlers: Pick<OperatorServiceServer, 'writeObject'> = {
    writeObject: ({ request }, reply) => this.#coordinator.write(request, (outcome) => reply(null, outcome)),
  };

  get links(): Pick<Coordinator, 'peerUp' | 'peerDown' | 'proxyUp' | 'proxyDown'> {
    return this.#coordinator;
  }

  fromPeer(id: string, news: ObjectNews): void {
    this.#messages.in += itemsIn(news);
    this.#coordinator.fromPeer(id, news, performance.now());
  }

  fromProxy(id: string, request: Parameters<Coordinator['fromProxy']>[1]): void {
    const { released, standby, followed, writes } = request;
    this.#messages.in += released.length + standby.length + followed.length + writes.length;
    this.#checkRange(id, followed[0]?.tile);
    this.#coordinator.fromProxy(id, request, performance.now());
  }

  stop(): void {
    this.#stopped = true;
    clearInterval(this.#timer);
  }

  #counted(news: ObjectNews): ObjectNews {
    this.#messages.out += itemsIn(news);
    return news;
  }

  /** Changes name tiles of the shard's size, so a tile of another size is only ever loaded anew. */
  #checkRange(proxy: string, tile: string | undefined): void {
    if (tile === undefined || tile.length === this.#coordinator.depth || this.#saidRangeDiffers) return;
    this.#saidRangeDiffers = true;
    const { log, settings } = this.#context;
    log.error(
      `proxy ${proxy} has another --object-range than this shard's ${settings.objectRange}, so objects show late ` +
        'and load Redis heavily: give all proxies and shards the same',
    );
  }

  #noteFailure(error: unknown): undefined {
    if (!(error instanceof ObjectStoreMismatchError)) return ignoreOutage(error);
    if (error.message !== this.#mismatch) this.#context.log.error(`not serving objects: ${error.message}`);
    this.#mismatch = error.message;
    return undefined;
  }

  #measure(): void {
    const { metrics } = this.#context;
    const sizes = (): number[] => Array.from(this.#coordinator.tiles, ({ size }) => size);
    const total = (): number => sizes().reduce((sum, size) => sum + size, 0);
    const fullest = (): number => sizes().reduce((most, size) => Math.max(most, size), 0);
    gaugeFrom(metrics, 'kiwano_shard_object_tiles', 'Tiles held, to serve or as warm copies', () => sizes().length);
    gaugeFrom(metrics, 'kiwano_shard_objects', 'Objects in those tiles', total);
    gaugeFrom(metrics, 'kiwano_shard_fullest_tile_objects', 'Objects in the fullest of them', fullest);
    counterFrom(metrics, 'kiwano_shard_object_changes_total', 'Writes and expiries committed', () => this.#changes);
    const help = 'Writes, outcomes, changes, tiles and sites exchanged with proxies and shards';
    counterFrom(metrics, 'kiwano_shard_object_messages_total', help, () => this.#messages, 'direction');
  }
}
