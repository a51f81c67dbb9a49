import type { Clock } from '@kiwano/runtime/pure';
import {
  type Batch,
  BREAK_MS,
  type Change,
  type EventStore,
  MAX_ENDED_VISITS,
  type Page,
  type Receipt,
  SWEEP_BATCH,
} from './event-store.ts';
import { MemoryStream } from './memory-stream.ts';

interface OpenVisit extends Pick<Change, 'id' | 'visit' | 'connection' | 'place'> {
  holder: string;
  /** Whether more than one connection may name it, so that its end must be remembered. */
  shared: boolean;
}

interface Writer {
  holder: string;
  last: number;
  steadySinceMs: number;
}

const RELEASED = 'released@';

/** It follows the script of `RedisEventStore` step by step, and a test holds the two against each other. */
export class MemoryEventStore implements EventStore {
  readonly #clock: Clock;
  readonly #stream: MemoryStream;
  readonly #open = new Map<string, OpenVisit>();
  readonly #ended = new Set<string>();
  /** When each holder was last heard from, the earliest first. */
  readonly #holders = new Map<string, number>();
  readonly #writers = new Map<string, Writer>();
  #holdersMade = 0;
  #written = 0;

  constructor(clock: Clock) {
    this.#clock = clock;
    this.#stream = new MemoryStream(clock);
  }

  async write(batch: Batch): Promise<Receipt> {
    const { first, changes, silenceMs, retentionBytes } = batch;
    const writer = this.#hearFrom(batch);
    const { holder } = writer;
    const outcomes = { ended: [] as number[], waiting: [] as number[] };
    this.#written = 0;
    for (const [index, change] of changes.entries()) {
      const outcome = first + index > writer.last ? this.#apply(change, holder) : this.#recall(change);
      if (outcome) outcomes[outcome].push(index);
    }
    writer.last = Math.max(writer.last, first + changes.length - 1);
    const sweeping = this.#clock.unixMs() - writer.steadySinceMs >= silenceMs && this.#sweep(silenceMs);
    this.#stream.trim(retentionBytes);
    return { holder, ...outcomes, written: this.#written, sweeping };
  }

  async read(after: string | undefined, limit: number): Promise<Page | undefined> {
    return this.#stream.read(after, limit);
  }

  async head(): Promise<string | undefined> {
    return this.#stream.head;
  }

  async close(): Promise<void> {}

  #hearFrom({ proxy, stream = 0, first, silenceMs }: Batch): Writer {
    // The events of all streams share one list here, but a proxy numbers its changes to each.
    const key = `${stream} ${proxy}`;
    const nowMs = this.#clock.unixMs();
    const writer = this.#writers.get(key) ?? { holder: '', last: 0, steadySinceMs: nowMs };
    const silentMs = this.#silentMs(writer.holder);
    if (silentMs > BREAK_MS) writer.steadySinceMs = nowMs;
    if (silentMs >= silenceMs || first > writer.last + 1) {
      writer.holder = `${proxy}@${++this.#holdersMade}`;
      writer.steadySinceMs = nowMs;
    }
    this.#writers.set(key, writer);
    this.#noteHolder(writer.holder);
    return writer;
  }

  #noteHolder(holder: string): void {
    this.#holders.delete(holder);
    this.#holders.set(holder, this.#clock.unixMs());
  }

  #silentMs(holder: string): number {
    return this.#clock.unixMs() - (this.#holders.get(holder) ?? Number.NEGATIVE_INFINITY);
  }

  /** The outcome of a change whose first receipt was lost. */
  #recall({ kind, id, visit }: Change): 'ended' | 'waiting' | undefined {
    if (this.#ended.has(visit)) return 'ended';
    return kind === 'join' && this.#open.get(id)?.visit !== visit ? 'waiting' : undefined;
  }

  #apply(change: Change, holder: string): 'ended' | 'waiting' | undefined {
    const { id, visit, connection, place, time } = change;
    const found = this.#open.get(id);
    const open = found?.visit === visit ? found : this.#begin(change, holder, found);
    if (typeof open === 'string') return open;
    if (change.kind === 'event') this.#add(change.type, change, time, change.details);
    if (connection < open.connection) return undefined;
    open.shared ||= connection > open.connection || change.kind === 'release';
    Object.assign(open, { holder, connection, place });
    if (change.kind === 'leave') this.#end(open, change.reason, time);
    if (change.kind === 'release') {
      open.holder = `${RELEASED}${this.#clock.unixMs()}`;
      this.#noteHolder(open.holder);
    }
    return undefined;
  }

  #begin(change: Change, holder: string, older: OpenVisit | undefined): OpenVisit | 'ended' | 'waiting' {
    const { kind, id, visit, connection, place, time } = change;
    if (this.#ended.has(visit)) return 'ended';
    if (kind === 'resume' || (older && older.connection > connection)) {
      this.#remember(visit);
      return 'ended';
    }
    if (older) {
      const alive = this.#silentMs(older.holder) <= BREAK_MS;
      if (kind === 'join' && change.patient && alive && !older.holder.startsWith(RELEASED)) return 'waiting';
      this.#end({ ...older, shared: true }, alive ? 'replaced' : 'lost', time);
    }
    const open = { id, visit, connection, place, holder, shared: kind !== 'join' };
    this.#open.set(id, open);
    if (kind === 'join') this.#add('join', open, time, '');
    return open;
  }

  #end(open: OpenVisit, reason: string, time: number): void {
    this.#add('leave', open, time, `"reason":"${reason}"`);
    this.#open.delete(open.id);
    if (open.shared) this.#remember(open.visit);
  }

  #remember(visit: string): void {
    this.#ended.add(visit);
    if (this.#ended.size > MAX_ENDED_VISITS) this.#ended.delete(this.#ended.values().next().value as string);
  }

  #sweep(silenceMs: number): boolean {
    const silent = new Map<string, number>();
    for (const [holder, heardMs] of this.#holders) {
      if (this.#silentMs(holder) < silenceMs) break;
      silent.set(holder, heardMs);
    }
    if (silent.size === 0) return false;
    const lost = [...this.#open.values()].filter(({ holder }) => silent.has(holder));
    for (const open of lost.slice(0, SWEEP_BATCH))
      this.#end({ ...open, shared: true }, 'lost', Math.floor((silent.get(open.holder) as number) + silenceMs));
    if (lost.length > SWEEP_BATCH) return true;
    for (const holder of silent.keys()) this.#holders.delete(holder);
    return false;
  }

  #add(type: string, { id, visit, place }: Change | OpenVisit, time: number, details: string): void {
    this.#written++;
    this.#stream.add(
      `{"type":"${type}","id":${id},"visit":"${visit}","time":${time},${place}${details && `,${details}`}}`,
    );
  }
}
