import type { ByteWriter } from '@kiwano/protocol';
import { type Fence, FrameKind, type Mail, type ShardStatus, writeHeader } from '@kiwano/rpc/messages';
import type { Peer } from '../border/peer.ts';
import type { ShardOutput } from '../output.ts';
import { DEPARTURE_MEMORY_MS, type ShardSettings } from '../settings.ts';
import type { Avatar } from '../table/avatar.ts';
import type { AvatarTable } from '../table/avatar-table.ts';
import type { ShardTime } from '../time.ts';
import { FrameBuffer } from './frame-buffer.ts';

interface Parts {
  settings: ShardSettings;
  time: ShardTime;
  table: AvatarTable;
  output: ShardOutput;
}

/** A proxy as a shard sees it. It outlives its link for as long as it has avatars here. */
export class ProxyRoute {
  readonly id: string;
  readonly index: number;
  linked = false;
  unlinkedAtMs: number;
  readonly sessions = new Map<number, Avatar>();
  /** Where the inputs of transferred avatars go, oldest first. */
  readonly forwards = new Map<number, { to: Peer; atMs: number }>();
  readonly frames = new FrameBuffer();
  mail: Mail[] = [];

  constructor(id: string, index: number, nowMs: number) {
    this.id = id;
    this.index = index;
    this.unlinkedAtMs = nowMs;
  }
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

  linkedIds(): string[] {
    return [...this.#byId.values()].filter(({ linked }) => linked).map(({ id }) => id);
  }

  /** Writes the header of a hosted avatar's next frame, and returns where its `length` bytes go. */
  beginFrame(slot: number, kind: number, length: number): ByteWriter {
    const { route, session, insertion, lastFrame } = this.#parts.table;
    const { frames } = this.#byIndex[route[slot]] as ProxyRoute;
    writeHeader(frames, session[slot], insertion[slot], ++lastFrame[slot], kind, length);
    return frames;
  }

  /** Like `beginFrame`, for an update of unknown length, with room for `bound` bytes. The caller closes it. */
  openUpdate(slot: number, bound: number): FrameBuffer {
    const { route, session, insertion, lastFrame } = this.#parts.table;
    const { frames } = this.#byIndex[route[slot]] as ProxyRoute;
    frames.openUpdate(session[slot], insertion[slot], ++lastFrame[slot], bound);
    return frames;
  }

  sendFrame(avatar: Avatar, kind: number, payload: Uint8Array): void {
    this.beginFrame(avatar.slot, kind, payload.length).raw(payload);
  }

  /** Names each avatar of the proxy, which drops those that left or went elsewhere while the link was down. */
  link(id: string): void {
    const route = this.ensure(id);
    route.linked = true;
    for (const avatar of route.sessions.values()) this.beginFrame(avatar.slot, FrameKind.present, 0);
  }

  unlink(id: string): void {
    const route = this.ensure(id);
    route.linked = false;
    route.unlinkedAtMs = this.#parts.time.nowMs;
  }

  /** Forgets what is too old to matter, and returns the avatars whose proxy has been away for the whole grace. */
  expire(): Avatar[] {
    const { settings } = this.#parts;
    const { nowMs } = this.#parts.time;
    const orphans: Avatar[] = [];
    for (const route of this.#byId.values()) {
      for (const [session, { atMs }] of route.forwards) {
        if (nowMs - atMs < DEPARTURE_MEMORY_MS) break;
        route.forwards.delete(session);
      }
      if (route.linked || nowMs - route.unlinkedAtMs < settings.resumeGraceMs) continue;
      for (const avatar of route.sessions.values()) orphans.push(avatar);
      if (route.sessions.size + route.forwards.size > 0) continue;
      this.#byId.delete(route.id);
      this.#byIndex[route.index] = undefined;
    }
    return orphans;
  }

  /** With a status, as on a tick, every proxy gets a batch. Without, only those with mail do. */
  flush(unixMs: number, status?: ShardStatus, fences: Fence[] = []): void {
    for (const route of this.#byId.values()) {
      if (!status && route.mail.length === 0) continue;
      const frames = status ? route.frames.take() : new Uint8Array(0);
      const value = { status, unixMs, frames, mail: route.mail, fences };
      if (route.linked) this.#parts.output.toProxy(route.id, { body: { $case: 'batch', value } });
      route.mail = [];
    }
  }
}
