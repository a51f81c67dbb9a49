import type { ByteWriter } from '@kiwano/protocol';
import {
  type Fence,
  type FrameBatch,
  FrameKind,
  hostedInDefault,
  type LinkNote,
  type ShardStatus,
  type ShardToProxy,
  writeHeader,
} from '@kiwano/rpc/messages';
import type { ShardOutput } from '../output.ts';
import { DEPARTURE_MEMORY_MS, type ShardSettings } from '../settings.ts';
import type { Avatar } from '../table/avatar.ts';
import type { AvatarTable } from '../table/avatar-table.ts';
import type { ShardTime } from '../time.ts';
import { ProxyRoute } from './proxy-route.ts';

interface Parts {
  settings: ShardSettings;
  time: ShardTime;
  table: AvatarTable;
  output: ShardOutput;
}

/** After so long without an avatar or a message, a proxy is told that it may close its link. */
const UNUSED_AFTER_MS = 5000;
const NO_FRAMES = new Uint8Array(0);

/** The fences that a tick reports, and all that the shard has ever reported. */
export interface FenceReport {
  latest: Fence[];
  all(): Fence[];
}

/** All that goes from a shard to proxies, batched until a flush. */
export class ProxyRoutes {
  readonly #parts: Parts;
  readonly #byId = new Map<string, ProxyRoute>();
  readonly #byIndex: (ProxyRoute | undefined)[] = [];

  constructor(parts: Parts) {
    this.#parts = parts;
  }

  find(id: string): ProxyRoute | undefined {
    return this.#byId.get(id);
  }

  /** The route of a hosted avatar. */
  of(slot: number): ProxyRoute {
    return this.#byIndex[this.#parts.table.route[slot]] as ProxyRoute;
  }

  all(): Iterable<ProxyRoute> {
    return this.#byId.values();
  }

  ensure(id: string): ProxyRoute {
    let route = this.#byId.get(id);
    if (!route) {
      const free = this.#byIndex.indexOf(undefined);
      route = new ProxyRoute(id, free < 0 ? this.#byIndex.length : free, this.#parts.time.nowMs);
      this.#byIndex[route.index] = route;
      this.#byId.set(id, route);
    }
    return route;
  }

  /** For an avatar that arrives. The proxy had no reason to dial while it had none here, so its time starts now. */
  expect(id: string): ProxyRoute {
    const route = this.ensure(id);
    if (route.sessions.size > 0 || !(route.state === 'awaited' || route.away)) return route;
    if (route.away) route.restarts++;
    return Object.assign(route, { state: 'awaited', sinceMs: this.#parts.time.nowMs });
  }

  linkedIds(): string[] {
    return [...this.#byId.values()].filter(({ state }) => state === 'up').map(({ id }) => id);
  }

  /** Writes the header of a hosted avatar's next frame, and returns where its `length` bytes go. */
  beginFrame(slot: number, kind: number, length: number): ByteWriter {
    const { route, session, insertion, lastFrame } = this.#parts.table;
    const { frames } = this.#byIndex[route[slot]] as ProxyRoute;
    writeHeader(frames, session[slot], insertion[slot], ++lastFrame[slot], kind, length);
    return frames;
  }

  sendFrame(avatar: Avatar, kind: number, payload: Uint8Array): void {
    this.beginFrame(avatar.slot, kind, payload.length).raw(payload);
  }

  /** Names each avatar of the proxy, which drops those that left or went elsewhere while there was no link. */
  link(id: string): void {
    const route = this.ensure(id);
    Object.assign(route, { lasting: false, unreachable: [], toldStatus: undefined, hasFences: false });
    this.#resume(route);
    for (const avatar of route.sessions.values()) this.beginFrame(avatar.slot, FrameKind.present, 0);
  }

  note(id: string, { lasting, unreachable }: LinkNote): void {
    this.#resume(Object.assign(this.ensure(id), { lasting, unreachable }));
  }

  /** The proxy has sent something. */
  use(id: string): void {
    const route = this.ensure(id);
    if (route.state === 'up') route.sinceMs = this.#parts.time.nowMs;
  }

  unlink(id: string): void {
    const route = this.ensure(id);
    route.state = route.state === 'unused' ? 'awaited' : 'broken';
    route.sinceMs = this.#parts.time.nowMs;
  }

  /** Another shard has missed the proxy for so long. Its avatars' grace period must not start again with each transfer. */
  noteAway(route: ProxyRoute, forMs: number): void {
    if (route.state === 'awaited') this.#giveUp(route, this.#parts.time.nowMs - forMs);
  }

  send(route: ProxyRoute, message: ShardToProxy): void {
    if (route.state === 'up') this.#parts.output.toProxy(route.id, message);
    else if (!route.away) route.unsent.push(message);
  }

  /** Forgets what is too old to matter, and returns the avatars whose proxy has been away for the whole grace. */
  expire(): Avatar[] {
    const { settings, time } = this.#parts;
    const { nowMs } = time;
    const orphans: Avatar[] = [];
    for (const route of this.#byId.values()) {
      for (const [session, { atMs }] of route.forwards) {
        if (nowMs - atMs < DEPARTURE_MEMORY_MS) break;
        route.forwards.delete(session);
      }
      if (route.state === 'up') this.#checkUse(route);
      // By then the proxy has given up on the handover.
      else if (route.state === 'awaited' && nowMs - route.sinceMs >= 2 * time.patienceMs)
        this.#giveUp(route, route.sinceMs);
      const lapsed = route.away && nowMs - route.sinceMs >= settings.resumeGraceMs;
      if (lapsed) for (const avatar of route.sessions.values()) orphans.push(avatar);
      const needless = route.state === 'awaited' && route.unsent.length + route.frames.length === 0;
      if (route.occupied || !(lapsed || needless)) continue;
      this.#byId.delete(route.id);
      this.#byIndex[route.index] = undefined;
    }
    return orphans;
  }

  /** Between ticks. */
  flushMail(): void {
    for (const route of this.#byId.values())
      if (route.mail.length > 0)
        this.#sendBatch(route, { status: undefined, unixMs: 0, frames: NO_FRAMES, fences: [] });
  }

  /** On a tick or a beat. Only proxies for which there is news get a batch. */
  flush(unixMs: number, status: ShardStatus, report?: FenceReport): void {
    for (const route of this.#byId.values()) {
      const fences = report ? this.#fencesFor(route, report) : [];
      const lively = route.frames.length > 0;
      const due = lively || route.lively || route.mail.length + fences.length > 0 || this.#isNews(status, route);
      // Also when it is empty, so that the buffer can shrink.
      const frames = route.frames.take(route.state === 'up' && this.#parts.output.borrowsFrames);
      if (!due) continue;
      route.lively = lively;
      route.toldStatus = status;
      this.#sendBatch(route, { status, unixMs, frames, fences });
    }
  }

  #sendBatch(route: ProxyRoute, batch: Omit<FrameBatch, 'mail'>): void {
    this.send(route, { body: { $case: 'batch', value: { ...batch, mail: route.mail } } });
    route.mail = [];
  }

  #fencesFor(route: ProxyRoute, { latest, all }: FenceReport): Fence[] {
    const hadFences = route.hasFences;
    route.hasFences = route.occupied;
    return !route.occupied ? [] : hadFences ? latest : all();
  }

  /** Whether the status differs in anything that a proxy goes by. */
  #isNews(now: ShardStatus, { state, toldStatus: told }: ProxyRoute): boolean {
    if (state !== 'up' || !told) return state === 'up';
    const counted = this.#parts.settings.maxHosted !== undefined;
    return (
      now.leaving !== told.leaving ||
      now.lateForMs !== told.lateForMs ||
      now.x !== told.x ||
      now.y !== told.y ||
      (counted ? now.hosted !== told.hosted : now.hosted > 0 !== told.hosted > 0) ||
      hostedInDefault(now) > 0 !== hostedInDefault(told) > 0
    );
  }

  #checkUse(route: ProxyRoute): void {
    const { nowMs } = this.#parts.time;
    if (route.sessions.size > 0 || route.lasting) route.sinceMs = nowMs;
    if (nowMs - route.sinceMs < UNUSED_AFTER_MS) return;
    this.send(route, { body: { $case: 'unused', value: {} } });
    route.state = 'unused';
  }

  #resume(route: ProxyRoute): void {
    if (route.away) route.restarts++;
    route.state = 'up';
    route.sinceMs = this.#parts.time.nowMs;
    for (const message of route.unsent.splice(0)) this.send(route, message);
  }

  #giveUp(route: ProxyRoute, sinceMs: number): void {
    Object.assign(route, { state: 'broken', sinceMs, unsent: [] });
  }
}
