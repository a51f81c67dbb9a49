import type { Geometry } from '@kiwano/geometry';
import { toSteps } from '@kiwano/protocol';
import type { ObjectChange, ObjectNews, ObjectRequest, ObjectWrite, Site } from '../messages.pb.ts';
import { fullId, prefixIn } from '../names.ts';
import { NO_SITE, Regions } from '../regions.ts';
import type { Exchange, ExchangeReply } from '../store/exchange.ts';
import { partitionOf } from '../store/partition.ts';
import { Tiling } from '../tiling.ts';
import type { HeldTile } from './held-tile.ts';
import { SiteKeeper, type Zone } from './site-keeper.ts';
import { SiteNews } from './site-news.ts';
import { type Answer, StoreQueue } from './store-queue.ts';
import { Tenures } from './tenures.ts';

export interface CoordinatorOutput {
  toPeer(id: string, news: ObjectNews): void;
  toProxy(id: string, news: ObjectNews): void;
  /** Each must get its `fromStore` call, later. */
  toStore(exchange: Exchange): void;
  /** There may be something to send. Whatever comes before `flush` is called shares its messages. */
  due(): void;
  zone(): Zone;
}

/** By link, the next message, if there is anything to say. */
type Outboxes = Map<string, ObjectNews | undefined>;

function outbox(outboxes: Outboxes, id: string): ObjectNews {
  const news = outboxes.get(id) ?? {
    site: undefined,
    peerSites: [],
    allPeers: false,
    tiles: [],
    changes: [],
    outcomes: [],
  };
  if (outboxes.has(id)) outboxes.set(id, news);
  return news;
}

/**
 * A shard's part in the objects, as a state machine beside `Shard` and outside its tick. It orders the writes of its
 * region, has the store commit them, and tells the shards that hold their tiles. It also holds tiles for proxies.
 * In a world without objects it sends nothing but a poll of the store.
 */
export class Coordinator {
  readonly #id: string;
  readonly #output: CoordinatorOutput;
  readonly #tiling: Tiling;
  readonly #regions: Regions;
  readonly #siteKeeper: SiteKeeper;
  readonly #siteNews: SiteNews;
  readonly #peerSites = new Map<string, Site>();
  /** The proxies to which it passes those on. */
  readonly #guided = new Set<string>();
  readonly #tenures: Tenures;
  /** By partition. Each holds its own part of the same tiles. */
  readonly #queues: StoreQueue[];
  readonly #peers: Outboxes = new Map();
  readonly #proxies: Outboxes = new Map();

  constructor(
    id: string,
    settings: { geometry?: Geometry; objectRange: number },
    output: CoordinatorOutput,
    partitions: number = 1,
  ) {
    this.#id = id;
    this.#output = output;
    this.#tiling = new Tiling(settings.geometry, toSteps(settings.objectRange));
    this.#regions = new Regions(this.#tiling);
    this.#siteKeeper = new SiteKeeper(this.#tiling);
    this.#siteNews = new SiteNews(id, this.#regions);
    this.#tenures = new Tenures(id);
    const { depth } = this.#tiling;
    this.#queues = Array.from(
      { length: partitions },
      (_, partition) => new StoreQueue({ shard: id, partition, depth }, partitions),
    );
  }

  /** Each comes once for each partition. */
  get tiles(): Pick<HeldTile, 'name' | 'size' | 'revision'>[] {
    return this.#queues.flatMap(({ holdings }) => [...holdings.tiles.values()]);
  }

  /** The digits of a tile, which follow from the range. */
  get hasSite(): boolean {
    return !!this.#siteKeeper.site;
  }

  get depth(): number {
    return this.#tiling.depth;
  }

  peerUp(id: string): void {
    this.#regions.set(id, NO_SITE);
    this.#link(this.#peers, id);
  }

  peerDown(id: string): void {
    this.#peers.delete(id);
    this.#regions.delete(id);
    if (this.#peerSites.delete(id)) this.#passOn(id, undefined);
  }

  proxyUp(id: string): void {
    this.#link(this.#proxies, id);
  }

  proxyDown(id: string, nowMs: number): void {
    this.#proxies.delete(id);
    this.#guided.delete(id);
    for (const { holdings } of this.#queues) holdings.forget(id, nowMs);
  }

  fromPeer(id: string, { site, changes }: ObjectNews, nowMs: number): void {
    if (site) {
      this.#regions.set(id, site);
      this.#peerSites.set(id, site);
      this.#passOn(id, site);
    }
    for (const change of changes) this.#queues[change.partition ?? 0]?.holdings.apply(change, nowMs);
    this.#wake(nowMs);
    this.#output.due();
  }

  fromProxy(id: string, request: ObjectRequest, nowMs: number): void {
    if (request.wantsSites) this.#guide(id);
    else if (request.wantsSites === false) this.#guided.delete(id);
    for (const { holdings } of this.#queues) holdings.request(id, request, nowMs);
    const answer: Answer = (outcome) => outbox(this.#proxies, id).outcomes.push(outcome);
    for (const write of request.writes) this.write(write, answer);
    this.#output.due();
  }

  write(write: ObjectWrite, answer: Answer): void {
    this.#queues[partitionOf(write, this.#queues.length)].add(write, answer);
    this.#output.due();
  }

  /** Without a reply, the exchange has failed. */
  fromStore(reply: ExchangeReply | undefined, nowMs: number, partition: number = 0): void {
    if (reply?.last || reply?.changes.length) this.#wake(nowMs);
    for (const change of reply?.changes ?? []) this.#publish(change, partition, nowMs);
    this.#queues[partition].settle(reply, nowMs);
    this.#output.due();
  }

  /** Call about ten times a second. */
  tend(nowMs: number): void {
    if (this.#siteKeeper.site) {
      this.#followZone(nowMs);
      const untold = this.#siteNews.next();
      if (untold) outbox(this.#peers, untold).site = this.#siteKeeper.site;
      for (const { holdings, answers } of this.#queues) holdings.tend(nowMs, answers);
      this.#tenures.expire(nowMs);
    }
    this.flush(nowMs);
  }

  flush(nowMs: number): void {
    const partitions = this.#queues.length;
    for (const [partition, queue] of this.#queues.entries()) {
      const exchange = queue.next(nowMs, !!this.#siteKeeper.site);
      if (exchange) this.#output.toStore(exchange);
      queue.holdings.tell((proxy, news) => outbox(this.#proxies, proxy).tiles.push({ ...news, partition, partitions }));
    }
    this.#send(this.#peers, 'toPeer');
    this.#send(this.#proxies, 'toProxy');
  }

  #link(outboxes: Outboxes, id: string): void {
    outboxes.set(id, undefined);
    if (this.#siteKeeper.site) outbox(outboxes, id).site = this.#siteKeeper.site;
    this.#output.due();
  }

  /** The first site is how the others learn that the world has objects. */
  #wake(nowMs: number): void {
    if (!this.#siteKeeper.site) this.#followZone(nowMs);
  }

  #followZone(nowMs: number): void {
    const old = this.#siteKeeper.site;
    if (!this.#siteKeeper.follow(this.#output.zone(), this.#regions.spacingAt(this.#id), nowMs)) return;
    const { site = NO_SITE } = this.#siteKeeper;
    this.#regions.set(this.#id, site);
    for (const peer of this.#siteNews.changed(old, site, [...this.#peers.keys()]))
      outbox(this.#peers, peer).site = site;
    for (const proxy of this.#proxies.keys()) outbox(this.#proxies, proxy).site = site;
  }

  #guide(proxy: string): void {
    this.#guided.add(proxy);
    const peerSites = Array.from(this.#peerSites, ([shard, site]) => ({ shard, site }));
    Object.assign(outbox(this.#proxies, proxy), { peerSites, allPeers: true });
  }

  #passOn(shard: string, site: Site | undefined): void {
    for (const proxy of this.#guided) outbox(this.#proxies, proxy).peerSites.push({ shard, site });
  }

  #publish(committed: ObjectChange, partition: number, nowMs: number): void {
    const { id, object, previous } = committed;
    const prefix = prefixIn(previous[0].tile);
    const [owner = this.#id] = object ? this.#regions.at(this.#tiling.pointOf(object.x, object.y), prefix) : [];
    const change = { ...committed, partition, coordinator: this.#tenures.next(fullId(prefix, id), owner, nowMs) };
    this.#queues[partition].holdings.apply(change, nowMs);
    for (const holder of new Set(previous.flatMap(({ tile }) => this.#regions.ofTile(tile))))
      if (holder && holder !== this.#id) outbox(this.#peers, holder).changes.push(change);
  }

  #send(outboxes: Outboxes, way: 'toPeer' | 'toProxy'): void {
    for (const [id, news] of outboxes) {
      if (!news) continue;
      outboxes.set(id, undefined);
      this.#output[way](id, news);
    }
  }
}
