import { DEFAULT_SPACE, fromSteps, type Pose, toSteps } from '@kiwano/protocol';
import type { Address } from '@kiwano/rpc/messages';
import type { Session } from '../session/session.ts';
import type { SessionTable } from '../session/session-table.ts';
import type { SessionSettings } from '../session/settings.ts';
import type { ShardLinks, UsableShard } from '../session/shard-links.ts';
import { isStaying, knownRoom, nearestShard, overloadReason, shardForSpace } from './placement.ts';

/** With less room than this on its linked shards, a proxy links to all, so that it knows when the last is full. */
const LITTLE_ROOM = 1000;

interface Parts {
  proxy: string;
  settings: SessionSettings;
  links: ShardLinks;
  table: SessionTable;
  route(ticket: number, coordinates: number[], linked: string[]): void;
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
      links.usable(),
      { x: toSteps(x), y: toSteps(y) },
      settings.maxHosted === undefined ? 0 : this.#countUnreported(),
      settings.maxHosted,
      settings.geometry,
    );
  }

  get needsAllShards(): boolean {
    const { links, settings } = this.#parts;
    const { maxHosted } = settings;
    return maxHosted !== undefined && knownRoom([...links.values()], maxHosted) < LITTLE_ROOM;
  }

  add(session: Session): void {
    this.#parts.table.unplaced.add(session);
    this.#unreported.add(session);
  }

  takeOver(session: Session, host: string, from: Address, lastInput: number): void {
    const { proxy, links, table } = this.#parts;
    const link = links.open(host);
    if (link && table.unplaced.delete(session)) session.takeOver(link, proxy, from, lastInput);
  }

  /** Asks the dispatcher about all who wait in `default`, and places the others at once. */
  flush(): void {
    const { table, links, route } = this.#parts;
    const { unplaced } = table;
    for (const session of this.#unreported)
      if (session.lastFrame > 0 || session.leaving) this.#unreported.delete(session);
    if (this.needsAllShards) links.openAll();
    const usable = unplaced.size === 0 ? [] : links.usable();
    if (usable.length === 0) return;
    const sessions: Session[] = [];
    for (const session of [...unplaced]) {
      unplaced.delete(session);
      if (session.spaceName === DEFAULT_SPACE) sessions.push(session);
      else this.#insert(session, shardForSpace(usable, session.spaceName));
    }
    if (sessions.length === 0) return;
    this.#routing.set(++this.#lastTicket, sessions);
    route(
      this.#lastTicket,
      sessions.flatMap(({ x, y }) => [fromSteps(x), fromSteps(y)]),
      // After a crash, the shards around expect each avatar at the nearest barycenter.
      links.size < usable.length && sessions.every(({ insertion }) => insertion === 0) ? [...links.keys()] : [],
    );
  }

  /** The dispatcher's answer. Where it names no usable shard, the barycenters last seen decide. */
  routed(ticket: number, shards: string[]): void {
    const { links, table, settings } = this.#parts;
    const usable = links.usable();
    for (const [index, session] of (this.#routing.get(ticket) ?? []).entries()) {
      if (!table.byKey.has(session.key)) continue;
      const named = usable.find((shard) => shard.id === shards[index] && isStaying(shard));
      this.#insert(session, named ?? nearestShard(usable, session.x, session.y, settings.geometry));
    }
    this.#routing.delete(ticket);
  }

  #insert(session: Session, shard: UsableShard | undefined): void {
    const { proxy, links, table } = this.#parts;
    const host = shard && links.open(shard.id);
    if (host) session.insertAt(host, proxy);
    else table.unplaced.add(session);
  }

  /** One that has had a frame is in its host's status already. */
  #countUnreported(): number {
    return [...this.#unreported].filter(({ lastFrame, leaving }) => lastFrame === 0 && !leaving).length;
  }
}
