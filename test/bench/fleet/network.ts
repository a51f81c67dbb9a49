import { type Codec, encode, HEARTBEAT_MS, type LinkEvents } from '@kiwano/rpc/messages';
import type { VirtualTime } from '../../support/virtual-time.ts';

export const LATENCY_MS = 0.25;
/** TCP, HTTP/2 and the first chunks. */
const DIAL_MS = 5;

export type Kind = 'peer' | 'proxy';

interface End {
  id: string;
  events: LinkEvents<unknown>;
  sends: Codec<unknown>;
}

interface Way {
  kind: Kind;
  to: End;
  codec: Codec<unknown>;
  open: boolean;
  lastMs: number;
}

/** Links that never fail, on which every message is encoded, counted and decoded. Heartbeats are only counted. */
export class Network {
  readonly #time: VirtualTime;
  readonly #ways = new Map<string, Map<string, Way>>();
  readonly #counts = { peer: 0, proxy: 0, heartbeats: 0, calls: 0, dials: 0, bytes: 0 };

  constructor(time: VirtualTime) {
    this.#time = time;
  }

  counts() {
    for (const ways of this.#ways.values()) for (const way of ways.values()) this.#beat(way);
    return { ...this.#counts };
  }

  /** A request and its reply. */
  countCall() {
    this.#counts.calls += 2;
  }

  has(from: string, to: string) {
    return this.#ways.get(from)?.has(to) ?? false;
  }

  countLinks(id: string, kind: Kind) {
    return [...(this.#ways.get(id)?.values() ?? [])].filter((way) => way.kind === kind).length;
  }

  connect(kind: Kind, dialer: End, acceptor: End) {
    this.#counts.dials++;
    for (const [from, to] of [
      [acceptor, dialer],
      [dialer, acceptor],
    ]) {
      const way = { kind, to, codec: from.sends, open: false, lastMs: this.#time.nowMs };
      this.#ways.set(from.id, (this.#ways.get(from.id) ?? new Map()).set(to.id, way));
      this.#time.after(from === acceptor ? DIAL_MS : DIAL_MS + LATENCY_MS / 2, () => {
        way.open = true;
        from.events.up(to.id);
      });
    }
  }

  close(dialer: string, acceptor: string) {
    const { to } = this.#ways.get(dialer).get(acceptor);
    for (const [a, b] of [
      [dialer, acceptor],
      [acceptor, dialer],
    ]) {
      const way = this.#ways.get(a).get(b);
      this.#beat(way);
      way.open = false;
      this.#ways.get(a).delete(b);
    }
    this.#time.after(LATENCY_MS, () => to.events.down(dialer, 'closed'));
  }

  send(from: string, to: string, message: unknown) {
    const way = this.#ways.get(from)?.get(to);
    if (!way?.open) return;
    const bytes = encode(way.codec, message);
    this.#beat(way);
    this.#counts[way.kind]++;
    this.#counts.bytes += bytes.length;
    // The queue keeps no order among events of the same moment.
    way.lastMs = Math.max(way.lastMs + 1e-6, this.#time.nowMs);
    this.#time.at(way.lastMs + LATENCY_MS, () => way.open && way.to.events.packet(from, way.codec.decode(bytes)));
  }

  #beat(way: Way) {
    const beats = Math.max(0, Math.floor((this.#time.nowMs - way.lastMs) / HEARTBEAT_MS));
    this.#counts.heartbeats += beats;
    way.lastMs += beats * HEARTBEAT_MS;
  }
}
