import type { Outline } from '@kiwano/geometry';
import {
  emptyFrameBatch,
  type InputBatch,
  type PeerPacket,
  type PlaceQuestion,
  type Receivers,
} from '@kiwano/rpc/messages';
import type { Extension } from '../extension.ts';
import { emptyPacket, type Peer } from '../peer.ts';
import type { ShardState } from '../shard-state.ts';

/** A shard that has handed avatars over knows them for this long, by when their new host's outline has come. */
const OLD_OUTLINE_MS = 1500;

/** Sessions by proxy. Shards around a border name the same ones. */
type Found = Map<string, Set<number>>;

interface Search {
  proxy: string;
  ticket: number;
  found: Found;
  awaited: Set<Peer>;
  untilMs: number;
}

function add(found: Found, proxy: string, session: number): void {
  found.set(proxy, (found.get(proxy) ?? new Set()).add(session));
}

const listed = (found: Found): Receivers[] =>
  Array.from(found, ([proxy, sessions]) => ({ proxy, sessions: [...sessions] }));

/**
 * Tells a proxy who is in a place. It asks the shards whose outlines meet that, and each names all whom it knows there,
 * hosted or not, so that nobody is missed for being between two shards.
 */
export class PlaceFinder implements Extension {
  readonly #shard: ShardState;
  /** Oldest first. Each proxy limits its own. */
  readonly #searches = new Map<number, Search>();
  readonly #outlines = new WeakMap<Peer, { outline: Outline | undefined; untilMs: number }[]>();
  #lastTicket = 0;

  constructor(shard: ShardState) {
    this.#shard = shard;
  }

  fromProxy(proxy: string, { place }: InputBatch): void {
    if (!place) return;
    const { output, nowMs, patienceMs } = this.#shard;
    const ticket = ++this.#lastTicket;
    const awaited = this.#peersAt(place);
    this.#searches.set(ticket, {
      proxy,
      ticket: place.ticket,
      found: this.#find(place),
      awaited,
      untilMs: nowMs + patienceMs,
    });
    for (const { id } of awaited) output.toPeer(id, { ...emptyPacket(), placeQuestion: { ...place, ticket } });
    if (awaited.size === 0) this.#answer(ticket);
  }

  fromPeer(peer: Peer, { outline, placeQuestion, placeAnswer }: PeerPacket): void {
    if (outline) this.#remember(peer);
    if (placeQuestion) {
      const receivers = listed(this.#find(placeQuestion));
      this.#shard.output.toPeer(peer.id, {
        ...emptyPacket(),
        placeAnswer: { ticket: placeQuestion.ticket, receivers },
      });
    }
    const search = placeAnswer && this.#searches.get(placeAnswer.ticket);
    if (!placeAnswer || !search) return;
    for (const { proxy, sessions } of placeAnswer.receivers)
      for (const session of sessions) add(search.found, proxy, session);
    search.awaited.delete(peer);
    if (search.awaited.size === 0) this.#answer(placeAnswer.ticket);
  }

  /** Those of a shard that has failed are left out. */
  tick(): void {
    for (const [ticket, { awaited, untilMs }] of this.#searches)
      if (this.#shard.nowMs >= untilMs || [...awaited].every(({ linked }) => !linked)) this.#answer(ticket);
  }

  #find({ x, y, radius }: PlaceQuestion): Found {
    const { table, space } = this.#shard;
    const found: Found = new Map();
    for (let slot = 0; slot < table.size; slot++) {
      // On the sphere too, a step of y is no shorter than a step of length. An empty slot has no x.
      if (Math.abs(table.y[slot] - y) > radius + 1 || Number.isNaN(table.x[slot])) continue;
      const squaredDistance = space.squaredDistance(
        x,
        y,
        Math.floor(table.x[slot] + 0.5),
        Math.floor(table.y[slot] + 0.5),
      );
      if (squaredDistance <= radius * radius) add(found, table.bySlot[slot].proxy, table.bySlot[slot].session);
    }
    return found;
  }

  /** The nearest is always among them, since its avatars may have walked out of its outline. */
  #peersAt(place: PlaceQuestion): Set<Peer> {
    const { peers, space, nowMs } = this.#shard;
    const distances = [...peers.values()].flatMap((peer) =>
      (this.#outlines.get(peer) ?? []).flatMap(({ outline, untilMs }) =>
        outline && nowMs < untilMs ? { peer, distance: space.distanceToOutline(outline, place) } : [],
      ),
    );
    const reach = Math.max(place.radius + 1, Math.min(...distances.map(({ distance }) => distance)));
    return new Set(distances.filter(({ distance }) => distance <= reach).map(({ peer }) => peer));
  }

  #remember(peer: Peer): void {
    const { nowMs } = this.#shard;
    const recent = (this.#outlines.get(peer) ?? []).filter(({ untilMs }) => nowMs < untilMs);
    for (const old of recent) old.untilMs = Math.min(old.untilMs, nowMs + OLD_OUTLINE_MS);
    this.#outlines.set(peer, [...recent, { outline: peer.outline, untilMs: Infinity }]);
  }

  #answer(key: number): void {
    const { proxy, ticket, found } = this.#searches.get(key) as Search;
    this.#searches.delete(key);
    if (!this.#shard.routes.find(proxy)?.linked) return;
    this.#shard.output.toProxy(proxy, { ...emptyFrameBatch(), place: { ticket, receivers: listed(found) } });
  }
}
