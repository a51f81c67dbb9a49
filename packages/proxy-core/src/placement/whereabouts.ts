import { placeKey } from '@kiwano/geometry';
import type { Player } from '../player/player.ts';
import type { Departures } from '../relocation/departures.ts';
import type { Sessions } from '../session/sessions.ts';
import type { ShardLink } from '../session/shard-link.ts';

const REVIEW_MS = 2000;
/** So many places stand for all of a proxy's players. */
const PLACES = 16;
/** A proxy's own stretch of the world lies mostly on so many shards. */
const MAIN_SHARDS = 2;
/** In one review. A player who stays is asked again only after a while. */
const MAX_ASKED = 50;
const ASK_AGAIN_MS = 60_000;

interface Parts {
  sessions: Pick<Sessions, 'keeper'>;
  players: { all(): Iterable<Player> };
  departures: Departures;
}

/** Tells the allocators where this proxy's players are, and asks those who have wandered off to move to another proxy. */
export class Whereabouts {
  /** For the proxy's report: their `placeKey`s, at even steps through all of them in order. */
  places: string[] = [];
  readonly #parts: Parts;
  /** From when on each who is on none of the main shards may be asked. */
  #strays = new Map<Player, number>();
  #reviewedMs = -Infinity;
  #reviewedCount = 0;

  constructor(parts: Parts) {
    this.#parts = parts;
  }

  flush(nowMs: number, avatars: number): void {
    const resized = Math.abs(avatars - this.#reviewedCount) > this.#reviewedCount / 4;
    if (!resized && nowMs - this.#reviewedMs < REVIEW_MS) return;
    [this.#reviewedMs, this.#reviewedCount] = [nowMs, avatars];
    // A gateway's avatars stay with their gateway, wherever they are.
    const players = [...this.#parts.players.all()].filter(({ session }) => session.delivery && !session.sink);
    this.#sample(players);
    if (!this.#parts.sessions.keeper.linksAll) this.#askStrays(players, nowMs);
  }

  #sample(players: Player[]): void {
    const keys = players.map(({ session }) => placeKey(session.spaceName, session)).sort();
    const length = Math.min(PLACES, keys.length);
    this.places = Array.from({ length }, (_, step) => keys[Math.floor(((step + 0.5) * keys.length) / length)]);
  }

  /** The allocator decides: it names this proxy again for one who stands at the edge of its stretch. */
  #askStrays(players: Player[], nowMs: number): void {
    const byHost = new Map<ShardLink, Player[]>();
    for (const player of players) {
      const { host } = player.session;
      if (host && !byHost.get(host)?.push(player)) byHost.set(host, [player]);
    }
    const before = this.#strays;
    this.#strays = new Map();
    let asked = 0;
    // The smallest groups first, as each that goes frees a link.
    for (const player of [...byHost.values()]
      .sort((a, b) => a.length - b.length)
      .slice(0, -MAIN_SHARDS)
      .flat()) {
      const dueMs = before.get(player) ?? nowMs + REVIEW_MS;
      const asks = nowMs >= dueMs && asked < MAX_ASKED;
      if (asks && this.#parts.departures.askToMove(player)) asked++;
      this.#strays.set(player, asks ? nowMs + ASK_AGAIN_MS : dueMs);
    }
  }
}
