import type { Outline } from '@kiwano/geometry';
import { DEFAULT_SPACE } from '@kiwano/protocol';
import type { Receivers } from '@kiwano/rpc/messages';
import type { Peer, ShardContext } from '@kiwano/shard-core';
import { MessagingNews, type PlaceAnswer, type PlaceQuestion } from '../messages.pb.ts';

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

type Parts = Pick<ShardContext, 'time' | 'table' | 'shape' | 'peers' | 'toPeer' | 'toProxy'>;

function add(found: Found, proxy: string, session: number): void {
  found.set(proxy, (found.get(proxy) ?? new Set()).add(session));
}

const listed = (found: Found): Receivers[] =>
  Array.from(found, ([proxy, sessions]) => ({ proxy, sessions: [...sessions] }));

/**
 * Tells a proxy who is in a place. It asks the shards whose outlines meet that, and each names all whom it knows there,
 * hosted or not, so that nobody is missed for being between two shards.
 */
export class PlaceFinder {
  readonly #parts: Parts;
  /** Oldest first. Each proxy limits its own. */
  readonly #searches = new Map<number, Search>();
  readonly #outlines = new WeakMap<Peer, { outline: Outline | undefined; untilMs: number }[]>();
  #lastTicket = 0;

  constructor(parts: Parts) {
    this.#parts = parts;
  }

  search(proxy: string, place: PlaceQuestion): void {
    const { toPeer } = this.#parts;
    const { nowMs, patienceMs } = this.#parts.time;
    const ticket = ++this.#lastTicket;
    const awaited = this.#peersAt(place);
    this.#searches.set(ticket, {
      proxy,
      ticket: place.ticket,
      found: this.#find(place),
      awaited,
      untilMs: nowMs + patienceMs,
    });
    for (const { id } of awaited)
      toPeer(id, MessagingNews, { body: { $case: 'question', value: { ...place, ticket } } });
    if (awaited.size === 0) this.#answer(ticket);
  }

  answerPeer({ id }: Peer, question: PlaceQuestion): void {
    const value = { ticket: question.ticket, receivers: listed(this.#find(question)) };
    this.#parts.toPeer(id, MessagingNews, { body: { $case: 'answer', value } });
  }

  hearPeer(peer: Peer, placeAnswer: PlaceAnswer): void {
    const search = this.#searches.get(placeAnswer.ticket);
    if (!search) return;
    for (const { proxy, sessions } of placeAnswer.receivers)
      for (const session of sessions) add(search.found, proxy, session);
    search.awaited.delete(peer);
    if (search.awaited.size === 0) this.#answer(placeAnswer.ticket);
  }

  rememberOutline(peer: Peer): void {
    const { nowMs } = this.#parts.time;
    const recent = (this.#outlines.get(peer) ?? []).filter(({ untilMs }) => nowMs < untilMs);
    for (const old of recent) old.untilMs = Math.min(old.untilMs, nowMs + OLD_OUTLINE_MS);
    this.#outlines.set(peer, [...recent, { outline: peer.zones.get(DEFAULT_SPACE)?.outline, untilMs: Infinity }]);
  }

  /** Those of a shard that has failed are left out. */
  tick(): void {
    for (const [ticket, { awaited, untilMs }] of this.#searches)
      if (this.#parts.time.nowMs >= untilMs || [...awaited].every(({ linked }) => !linked)) this.#answer(ticket);
  }

  #find({ x, y, radius, space }: PlaceQuestion): Found {
    const { table, shape } = this.#parts;
    const found: Found = new Map();
    for (const slot of table.spaces.get(space)?.slots ?? []) {
      // On the sphere too, a step of y is no shorter than a step of length.
      if (Math.abs(table.y[slot] - y) > radius + 1) continue;
      const squaredDistance = shape.squaredDistance(
        x,
        y,
        Math.floor(table.x[slot] + 0.5),
        Math.floor(table.y[slot] + 0.5),
      );
      if (squaredDistance <= radius * radius) add(found, table.bySlot[slot].proxy, table.bySlot[slot].session);
    }
    return found;
  }

  /** In `default` the nearest is always among them, since its avatars may have walked out of its outline. */
  #peersAt(place: PlaceQuestion): Set<Peer> {
    const { table, peers, shape } = this.#parts;
    if (place.space !== DEFAULT_SPACE) {
      // A space that is not here may be on its way between two others.
      const space = table.spaces.get(place.space);
      return new Set(space?.hostedCount ? peers.hostingIn(space) : peers.values());
    }
    const { nowMs } = this.#parts.time;
    const distances = [...peers.values()].flatMap((peer) =>
      (this.#outlines.get(peer) ?? []).flatMap(({ outline, untilMs }) =>
        outline && nowMs < untilMs ? { peer, distance: shape.distanceToOutline(outline, place) } : [],
      ),
    );
    const reach = Math.max(place.radius + 1, Math.min(...distances.map(({ distance }) => distance)));
    return new Set(distances.filter(({ distance }) => distance <= reach).map(({ peer }) => peer));
  }

  #answer(key: number): void {
    const { proxy, ticket, found } = this.#searches.get(key) as Search;
    this.#searches.delete(key);
    this.#parts.toProxy(proxy, MessagingNews, {
      body: { $case: 'answer', value: { ticket, receivers: listed(found) } },
    });
  }
}
