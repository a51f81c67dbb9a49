import { DEFAULT_SPACE, fromSteps, type Pose, toSteps } from '@kiwano/protocol';
import type { Session } from '../session/session.ts';
import type { SessionTable } from '../session/session-table.ts';
import type { SessionSettings } from '../session/settings.ts';
import type { ShardLinks } from '../session/shard-links.ts';
import { nearestShard, overloadReason, shardForSpace } from './placement.ts';

interface Parts {
  proxy: string;
  settings: SessionSettings;
  links: ShardLinks;
  table: SessionTable;
  route(ticket: number, coordinates: number[]): void;
}

/** Finds a host for each avatar that has none, and knows whether there is room for more. */
export class Placer {
  readonly #parts: Parts;
  readonly #routing = new Map<number, Session[]>();
  /** Admitted, and not yet counted in a shard's status. */
  readonly #unreported = new Set<Session>();
  #lastTicket = 0;

  constructor(parts: Parts) {
    this.#parts = parts;
  }

  /** Why a join at this place must be refused, if it must. */
  overload({ x, y }: Pose): string | undefined {
    const { links, settings } = this.#parts;
    return overloadReason(
      [...links.values()],
      { x: toSteps(x), y: toSteps(y) },
      settings.maxHosted === undefined ? 0 : this.#countUnreported(),
      settings.maxHosted,
      settings.geometry,
    );
  }

  add(session: Session): void {
    this.#parts.table.unplaced.add(session);
    this.#unreported.add(session);
  }

  /** Asks the dispatcher about all who wait in `default`, and places the others at once. */
  flush(): void {
    const { proxy, table, links, route } = this.#parts;
    const { unplaced } = table;
    for (const session of this.#unreported)
      if (session.lastFrame > 0 || session.leaving) this.#unreported.delete(session);
    if (unplaced.size === 0 || links.size === 0) return;
    const sessions: Session[] = [];
    for (const session of unplaced) {
      const host = session.spaceName === DEFAULT_SPACE ? undefined : shardForSpace(links.values(), session.spaceName);
      if (host) session.insertAt(host, proxy);
      else if (session.spaceName === DEFAULT_SPACE) sessions.push(session);
      else continue;
      unplaced.delete(session);
    }
    if (sessions.length === 0) return;
    this.#routing.set(++this.#lastTicket, sessions);
    route(
      this.#lastTicket,
      sessions.flatMap(({ x, y }) => [fromSteps(x), fromSteps(y)]),
    );
  }

  /** The dispatcher's answer. Where it names no usable shard, the barycenters last seen decide. */
  routed(ticket: number, shards: string[]): void {
    const { proxy, links, table, settings } = this.#parts;
    for (const [index, session] of (this.#routing.get(ticket) ?? []).entries()) {
      if (!table.byKey.has(session.key)) continue;
      const named = links.get(shards[index]);
      const host =
        named?.status && !named.status.leaving
          ? named
          : nearestShard(links.values(), session.x, session.y, settings.geometry);
      if (host) session.insertAt(host, proxy);
      else table.unplaced.add(session);
    }
    this.#routing.delete(ticket);
  }

  /** One that has had a frame is in its host's status already. */
  #countUnreported(): number {
    return [...this.#unreported].filter(({ lastFrame, leaving }) => lastFrame === 0 && !leaving).length;
  }
}
