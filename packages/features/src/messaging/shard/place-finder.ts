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
  reply(receivers: Receivers[]): void;
  found: Found;
  awaited: Set<Peer>;
  untilMs: number;
}

type Parts = Pick<ShardContext, 'time' | 'table' | 'shape' | 'peers' | 'directory' | 'toPeer' | 'toProxy'>;

function add(found: Found, proxy: string, session: number): void {
  found.set(proxy, (found.get(proxy) ?? new Set()).add(session));
}

const listed = (found: Found): Receivers[] =>
  Array.from(found, ([proxy, sessions]) => ({ proxy, sessions: [...sessions] }));

const answerTo = ({ ticket }: PlaceQuestion, receivers: Receivers[]): MessagingNews => ({
  body: { $case: 'answer', value: { ticket, receivers } },
});

/**
 * Tells a proxy who is in a place. It asks the shards whose outlines meet that, and each names all whom it knows there,
 * hosted or not, so that nobody is missed for being between two shards.
 */
export class PlaceFinder {
  readonly #parts: Parts;
  /** Oldest first. Each proxy limits its own. */
  readonly #searches = new Map<number, Search>();
  readonly #outlines = new WeakMap<Peer, { outline: Outline | undefined; untilMs: number }[]>();
  readonly #linkedAtMs = new WeakMap<Peer, number>();
  #lastTicket = 0;

  constructor(parts: Parts) {
    this.#parts = parts;
  }

  search(proxy: string, place: PlaceQuestion): void {
    const { time, directory, toProxy } = this.#parts;
    const keeper = place.space === DEFAULT_SPACE ? undefined : directory.betterInformed(place.space);
    const awaited = keeper ? new Set([keeper]) : this.#peersAt(place);
    this.#begin({ ...place, toKeeper: keeper && true }, awaited, time.patienceMs, (receivers) =>
      toProxy(proxy, MessagingNews, answerTo(place, receivers)),
    );
  }

  answerPeer({ id }: Peer, place: PlaceQuestion): void {
    const { time, peers, toPeer } = this.#parts;
    const awaited = place.toKeeper ? this.#peersAt(place) : new Set<Peer>();
    // In time for the asker, who waits twice as long.
    this.#begin({ ...place, toKeeper: undefined }, awaited, time.patienceMs / 2, (receivers) => {
      if (peers.has(id)) toPeer(id, MessagingNews, answerTo(place, receivers));
    });
  }

  hearPeer(peer: Peer, placeAnswer: PlaceAnswer): void {
    const search = this.#searches.get(placeAnswer.ticket);
    if (!search) return;
    for (const { proxy, sessions } of placeAnswer.receivers)
      for (const session of sessions) add(search.found, proxy, session);
    search.awaited.delete(peer);
    if (search.awaited.size === 0) this.#answer(placeAnswer.ticket);
  }

  rememberLink(id: string): void {
    const { peers, time } = this.#parts;
    this.#linkedAtMs.set(peers.get(id) as Peer, time.nowMs);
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

  #begin(place: PlaceQuestion, awaited: Set<Peer>, waitMs: number, reply: Search['reply']): void {
    const { time, toPeer } = this.#parts;
    const ticket = ++this.#lastTicket;
    this.#searches.set(ticket, { reply, found: this.#find(place), awaited, untilMs: time.nowMs + waitMs });
    for (const { id } of awaited)
      toPeer(id, MessagingNews, { body: { $case: 'question', value: { ...place, ticket } } });
    if (awaited.size === 0) this.#answer(ticket);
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
      if (squaredDistance > radius * radius) continue;
      const { proxy, session, standby } = table.bySlot[slot];
      add(found, proxy, session);
      if (standby) add(found, standby.proxy, standby.session);
    }
    return found;
  }

  /** In `default` the nearest is always among them, since its avatars may have walked out of its outline. */
  #peersAt(place: PlaceQuestion): Set<Peer> {
    const { peers, shape, directory } = this.#parts;
    if (place.space !== DEFAULT_SPACE) return new Set(directory.holdersOf(place.space));
    const { nowMs } = this.#parts.time;
    const distances = [...peers.values()].flatMap((peer) =>
      (this.#outlines.get(peer) ?? []).flatMap(({ outline, untilMs }) =>
        outline && nowMs < untilMs ? { peer, distance: shape.distanceToOutline(outline, place) } : [],
      ),
    );
    const reach = Math.max(place.radius + 1, Math.min(...distances.map(({ distance }) => distance)));
    return new Set([
      ...distances.filter(({ distance }) => distance <= reach).map(({ peer }) => peer),
      ...[...peers.values()].filter((peer) => this.#lacksOutlinesOf(peer)),
    ]);
  }

  /** Then it may know somebody anywhere. A new link brings no old outlines, and an outline may follow its status. */
  #lacksOutlinesOf(peer: Peer): boolean {
    const { time, table } = this.#parts;
    const isNew = time.nowMs < (this.#linkedAtMs.get(peer) as number) + OLD_OUTLINE_MS;
    return isNew || (peer.hostsIn(table.spaces.default) && !peer.zones.has(DEFAULT_SPACE));
  }

  #answer(key: number): void {
    const { reply, found } = this.#searches.get(key) as Search;
    this.#searches.delete(key);
    reply(listed(found));
  }
}
