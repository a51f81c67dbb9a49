import { fromSteps, type Pose, toSteps } from '@kiwano/protocol';
import { nearestShard, overloadReason } from './placement.ts';
import type { RelayState } from './relay-state.ts';
import type { Session } from './session.ts';

/** Finds a host for each avatar that has none, and knows whether there is room for more. */
export class Placer {
  readonly #proxy: string;
  readonly #state: RelayState;
  readonly #routing = new Map<number, Session[]>();
  /** Admitted, and not yet counted in a shard's status. */
  readonly #unreported = new Set<Session>();
  #lastTicket = 0;

  constructor(proxy: string, state: RelayState) {
    this.#proxy = proxy;
    this.#state = state;
  }

  /** Those that any shard knows of, and those of this proxy that are on their way. */
  get performers(): number {
    const known = Array.from(this.#state.links.values(), ({ status }) => status?.featured ?? 0);
    return Math.max(0, ...known) + this.#countUnreported(({ featured }) => featured === true);
  }

  /** Why a join at this place must be refused, if it must. */
  refusal({ x, y }: Pose): string | undefined {
    const { links, settings } = this.#state;
    return overloadReason(
      [...links.values()],
      { x: toSteps(x), y: toSteps(y) },
      settings.maxHosted === undefined ? 0 : this.#countUnreported(() => true),
      settings.maxHosted,
      settings.geometry,
    );
  }

  add(session: Session): void {
    this.#state.unplaced.add(session);
    this.#unreported.add(session);
  }

  /** Asks the dispatcher about all who wait. */
  flush(): void {
    const { unplaced, links, output } = this.#state;
    for (const session of this.#unreported)
      if (session.lastFrame > 0 || session.leaving) this.#unreported.delete(session);
    if (unplaced.size === 0 || links.size === 0) return;
    const sessions = [...unplaced];
    unplaced.clear();
    this.#routing.set(++this.#lastTicket, sessions);
    output.route(
      this.#lastTicket,
      sessions.flatMap(({ x, y }) => [fromSteps(x), fromSteps(y)]),
    );
  }

  /** The dispatcher's answer. Where it names no usable shard, the barycenters last seen decide. */
  routed(ticket: number, shards: string[]): void {
    const { links, sessions, unplaced, settings } = this.#state;
    for (const [index, session] of (this.#routing.get(ticket) ?? []).entries()) {
      if (!sessions.has(session.key)) continue;
      const named = links.get(shards[index]);
      const host =
        named?.status && !named.status.leaving
          ? named
          : nearestShard(links.values(), session.x, session.y, settings.geometry);
      if (host) session.insertAt(host, this.#proxy);
      else unplaced.add(session);
    }
    this.#routing.delete(ticket);
  }

  /** One that has had a frame is in its host's status already. */
  #countUnreported(counts: (session: Session) => boolean): number {
    return [...this.#unreported].filter((session) => session.lastFrame === 0 && !session.leaving && counts(session))
      .length;
  }
}
