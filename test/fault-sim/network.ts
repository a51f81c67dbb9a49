import { SILENCE_MS } from '@kiwano/rpc/messages';
import type { VirtualTime } from '../support/virtual-time.ts';
import type { Dice } from './dice.ts';
import type { Process } from './process.ts';

const REDIAL_MS = 250;

interface End {
  process: Process;
  state: 'opening' | 'up' | 'down';
  /** When the last packet on its way to this end arrives. */
  busyUntilMs: number;
}

/** One stream. Each way it keeps order; once it is cut, it delivers nothing more. */
class Stream {
  readonly ends: End[];
  cut = false;

  constructor(a: Process, b: Process) {
    this.ends = [a, b].map((process) => ({ process, state: 'opening', busyUntilMs: 0 }));
  }
}

/** Streams between processes, with the promises of the real links and no more. Each has its own delays. */
export class Network {
  maxDelayMs: number;
  readonly #time: VirtualTime;
  readonly #dice: Dice;
  readonly #streams = new Map<string, Stream>();
  /** The pairs of which one dials the other only while it wants to, and whom to tell of a failed dial. */
  readonly #onDemand = new Map<string, { wanted(): boolean; failed(): void }>();
  readonly #redialing = new Set<string>();
  readonly #blockedUntilMs = new Map<string, number>();

  constructor(time: VirtualTime, dice: Dice, maxDelayMs: number) {
    this.#time = time;
    this.#dice = dice;
    this.maxDelayMs = maxDelayMs;
  }

  /** Keeps a stream up between two processes for as long as both live. */
  connect(a: Process, b: Process) {
    const key = keyOf(a.id, b.id);
    const demand = this.#onDemand.get(key);
    if (demand && !demand.wanted()) return;
    if (!a.alive || !b.alive) return demand?.failed();
    const old = this.#streams.get(key);
    if (old && !old.cut) return;
    const blocked = this.#time.nowMs < (this.#blockedUntilMs.get(key) ?? 0);
    // A shard drops its old stream when the same proxy dials again.
    const [dialer, acceptor] = old?.ends ?? [];
    if (demand && dialer?.state === 'down' && !blocked && a.running && b.running)
      acceptor.process.step(() => this.#close(old, acceptor));
    if (blocked || !a.running || !b.running || old?.ends.some(({ state }) => state !== 'down')) {
      if (blocked && this.#dice.chance(0.3)) demand?.failed();
      if (this.#redialing.has(key)) return;
      this.#redialing.add(key);
      // The old stream's end is only waiting for its process to finish a tick.
      this.#time.after(demand && !blocked ? 10 : REDIAL_MS, () => this.#redialing.delete(key) && this.connect(a, b));
      return;
    }
    const stream = new Stream(a, b);
    this.#streams.set(key, stream);
    for (const [index, end] of stream.ends.entries()) {
      this.#deliver(stream, end, () => {
        end.state = 'up';
        const other = stream.ends[1 - index].process;
        end.process.linkTo(other).events.up(other.id);
      });
    }
  }

  dial(from: Process, to: Process, demand: { wanted(): boolean; failed(): void }) {
    this.#onDemand.set(keyOf(from.id, to.id), demand);
    this.connect(from, to);
  }

  /** The dialer ends a stream, and reports nothing. What is on its way is lost. */
  close(from: Process, to: string) {
    const stream = this.#streams.get(keyOf(from.id, to));
    const [own, other] = stream.ends;
    own.state = 'down';
    this.cut(from, other.process);
  }

  send(from: Process, to: string, bytes: Uint8Array) {
    const stream = this.#streams.get(keyOf(from.id, to));
    if (stream?.ends.find(({ process }) => process === from).state !== 'up') return;
    const end = stream.ends.find(({ process }) => process !== from);
    this.#deliver(stream, end, () => {
      const { events, incoming } = end.process.linkTo(from);
      events.packet(from.id, incoming.decode(bytes));
    });
  }

  /** Delays one way of a stream, as a lost TCP segment does. */
  stall(from: Process, to: Process, forMs: number) {
    const end = this.#streams.get(keyOf(from.id, to.id))?.ends.find(({ process }) => process === to);
    if (end) end.busyUntilMs = Math.max(end.busyUntilMs, this.#time.nowMs + forMs);
  }

  /** Breaks a stream. Its ends notice soon, or, if it is cut `silently`, only when they miss its heartbeat. */
  cut(a: Process, b: Process, { silently = false, blockForMs = 0 } = {}) {
    const key = keyOf(a.id, b.id);
    this.#blockedUntilMs.set(key, Math.max(this.#blockedUntilMs.get(key) ?? 0, this.#time.nowMs + blockForMs));
    const stream = this.#streams.get(key);
    if (!stream || stream.cut) return;
    stream.cut = true;
    for (const end of stream.ends) {
      const noticeMs = silently
        ? this.#dice.between(SILENCE_MS - 1000, SILENCE_MS)
        : this.#dice.between(0, this.maxDelayMs);
      this.#time.after(noticeMs, () => end.process.step(() => this.#close(stream, end)));
    }
    this.#time.after(REDIAL_MS, () => this.connect(a, b));
  }

  /** The process closes all its streams itself. */
  hangUp(process: Process) {
    for (const stream of this.#streams.values()) {
      const end = stream.ends.find((each) => each.process === process);
      if (!end) continue;
      this.cut(stream.ends[0].process, stream.ends[1].process);
      this.#close(stream, end);
    }
  }

  #close(stream: Stream, end: End) {
    const wasUp = end.state === 'up';
    end.state = 'down';
    const other = stream.ends.find((each) => each !== end).process;
    if (wasUp) end.process.linkTo(other).events.down(other.id, 'cut');
  }

  #deliver(stream: Stream, end: End, action: () => void) {
    end.busyUntilMs = Math.max(end.busyUntilMs + 1e-6, this.#time.nowMs + this.#dice.next() ** 3 * this.maxDelayMs);
    this.#time.at(end.busyUntilMs, () => stream.cut || end.process.step(() => end.state === 'down' || action()));
  }
}

const keyOf = (a: string, b: string) => (a < b ? `${a} ${b}` : `${b} ${a}`);
