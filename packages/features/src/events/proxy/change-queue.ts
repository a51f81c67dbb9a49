import type { ProxyContext } from '@kiwano/proxy-core';
import { ignoreOutage, Routine } from '@kiwano/registry/pure';
import { type Change, type EventStore, HEARTBEAT_MS } from '../store/event-store.ts';
import type { EventCounts } from './event-counts.ts';

/** Keeps one write within a few milliseconds, since Redis serves nobody else meanwhile. */
const BATCH_CHANGES = 250;
const BATCH_CHARACTERS = 262_144;

/** A claim can be resumed a little longer than its proxy's last write suggests, and the resume must then be written. */
const SWEEP_MARGIN_MS = 2000;

/** `unknown` is a failed write. The change stays in the queue. */
export type Outcome = 'done' | 'ended' | 'waiting' | 'unknown';

export interface Listener {
  /** The store says that the change's visit was over. */
  ended(change: Change): void;
  /** The store may no longer know that this proxy holds its visits. */
  holderChanged(): void;
}

export type QueueParts = Pick<ProxyContext, 'id' | 'settings' | 'clock' | 'registry'>;

const sizeOf = (change: Change): number => (change.kind === 'event' ? change.details.length : 0);

/** Writes a proxy's changes to one stream in order, one batch at a time, and repeats a batch until the store has confirmed it. */
export class ChangeQueue {
  readonly #parts: QueueParts;
  readonly #store: EventStore;
  readonly #stream: number;
  readonly #counts: EventCounts;
  readonly #listener: Listener;
  readonly #writing: Routine;
  readonly #changes: Change[] = [];
  readonly #awaited = new Map<Change, (outcome: Outcome) => void>();
  #first = 1;
  #characters = 0;
  #holder: string | undefined;
  #failing = false;
  #scheduled = false;

  constructor(parts: QueueParts, store: EventStore, stream: number, counts: EventCounts, listener: Listener) {
    this.#counts = counts;
    this.#parts = parts;
    this.#store = store;
    this.#stream = stream;
    this.#listener = listener;
    counts.confirmedAtMs[stream] = parts.clock.nowMs();
    this.#writing = new Routine(parts.registry, HEARTBEAT_MS, () => this.#writeAll());
  }

  get length(): number {
    return this.#changes.length;
  }

  get characters(): number {
    return this.#characters;
  }

  get failing(): boolean {
    return this.#failing;
  }

  add(change: Change): void {
    this.#changes.push(change);
    this.#counts.queued++;
    this.#characters += sizeOf(change);
    if (!this.#failing) this.#schedule();
  }

  /** Adds a change, and resolves after the first attempt to write it. */
  write(change: Change): Promise<Outcome> {
    if (this.#writing.stopped) return Promise.resolve('unknown');
    this.add(change);
    this.#schedule();
    return new Promise((resolve) => this.#awaited.set(change, resolve));
  }

  /** Makes one last attempt. */
  async stop(): Promise<void> {
    await this.#writing.stop();
    await this.#writeAll();
  }

  #schedule(): void {
    if (this.#scheduled) return;
    this.#scheduled = true;
    this.#parts.clock.soon(() => {
      this.#scheduled = false;
      this.#writing.run();
    });
  }

  async #writeAll(): Promise<void> {
    for (let more = true; more; ) more = await this.#writeBatch();
  }

  /** Returns whether there is more to do now. */
  async #writeBatch(): Promise<boolean> {
    const { id, settings, registry } = this.#parts;
    const changes = this.#nextBatch();
    const silenceMs = Math.max(settings.resumeGraceMs, registry.memberTtlMs) + SWEEP_MARGIN_MS;
    const receipt = await this.#store
      .write({
        proxy: id,
        stream: this.#stream,
        first: this.#first,
        changes,
        silenceMs,
        retentionBytes: settings.eventRetentionBytes,
      })
      .catch(ignoreOutage);
    this.#failing = !receipt;
    if (!receipt) {
      for (const change of this.#awaited.keys()) this.#answer(change, 'unknown');
      return false;
    }
    this.#changes.splice(0, changes.length);
    this.#first += changes.length;
    this.#counts.queued -= changes.length;
    this.#counts.written += receipt.written;
    this.#counts.confirmedAtMs[this.#stream] = this.#parts.clock.nowMs();
    for (const index of receipt.waiting) this.#answer(changes[index], 'waiting');
    for (const index of receipt.ended) {
      this.#answer(changes[index], 'ended');
      this.#listener.ended(changes[index]);
    }
    for (const change of changes) {
      this.#characters -= sizeOf(change);
      this.#answer(change, 'done');
    }
    if (receipt.holder !== this.#holder) this.#listener.holderChanged();
    this.#holder = receipt.holder;
    return this.length > 0 || (receipt.sweeping && !this.#writing.stopped);
  }

  #nextBatch(): Change[] {
    const most = Math.min(this.length, BATCH_CHANGES);
    let count = 0;
    for (let characters = 0; count < most && characters < BATCH_CHARACTERS; count++)
      characters += sizeOf(this.#changes[count]);
    return this.#changes.slice(0, count);
  }

  #answer(change: Change, outcome: Outcome): void {
    this.#awaited.get(change)?.(outcome);
    this.#awaited.delete(change);
  }
}
