import { ByteWriter, Section, ServerRecord } from '@kiwano/protocol';
import type { Outlet } from './outlet.ts';

/** How much larger a record of a `ViewChannel` can be for a JSON client. */
const JSON_GROWTH = 6;

const scratch = new ByteWriter(4096);
const time = new ByteWriter(16);

/** What goes to one socket. Messages and replies wait for the tick's update, so that all share one write. */
export class Delivery {
  readonly outlet: Outlet;
  /** Since when the client has been too far behind. What it misses meanwhile is made good by a reset. */
  stalledSinceMs: number | undefined;
  /** Since when records have waited. */
  waitingSinceMs = 0;
  /** The updates with `reset` that it has been sent. */
  resets = 0;
  #waiting: Uint8Array[] = [];
  #waitingBytes = 0;
  #needsReset = true;
  #stalls = 0;

  readonly #maxQueuedBytes: number;
  /** The last whole view comes on top of the limit, or one that is larger would cause reset after reset. */
  #viewBytes = 0;
  /** Likewise the last record of its `ViewChannel`. */
  #channelBytes = 0;

  constructor(outlet: Outlet, maxQueuedBytes: number) {
    this.outlet = outlet;
    this.#maxQueuedBytes = maxQueuedBytes;
  }

  /** Whether a stalled client has read enough to be given a view again. */
  get caughtUp(): boolean {
    return this.outlet.queuedBytes < this.#maxQueuedBytes / 8;
  }

  /** Grows with each whole view that is due, and with each stall, in which records are dropped. Undefined in a stall. */
  get generation(): number | undefined {
    return this.stalledSinceMs === undefined ? this.resets + Number(this.#needsReset) + this.#stalls : undefined;
  }

  get hasWaiting(): boolean {
    return this.#waiting.length > 0;
  }

  /** Whether news of any size may be added to what the client has yet to read. */
  get hasRoom(): boolean {
    return !this.#needsReset && this.outlet.queuedBytes + this.#waitingBytes < this.#maxQueuedBytes / 2;
  }

  /** The view is about to start again, so nothing more of the old one is sent. */
  awaitReset(): void {
    this.#needsReset = true;
  }

  allowFor(record: Uint8Array): void {
    this.#channelBytes = JSON_GROWTH * record.length;
  }

  enqueue(record: Uint8Array, nowMs: number): void {
    if (this.#isStalled(nowMs)) return;
    if (this.#waiting.length === 0) this.waitingSinceMs = nowMs;
    this.#waiting.push(record);
    this.#waitingBytes += record.length;
  }

  /** Sends what waits, and then an update whose payload after the time is `source[start..end)`. With `hold`, it waits too. */
  update(source: Uint8Array, start: number, end: number, unixMs: number, nowMs: number, hold: boolean = false): void {
    if (this.#isStalled(nowMs) || (this.#needsReset && !(source[start] & Section.reset))) return;
    this.#needsReset = false;
    // Two shards' clocks may differ, and the client's time must not run backwards.
    const elapsedMs = Math.max(0, unixMs - this.outlet.unixMs);
    this.outlet.unixMs += elapsedMs;
    time.length = 0;
    time.varint(elapsedMs);
    const waits = hold && !(source[start] & Section.reset);
    if (waits) scratch.length = 0;
    else this.#takeWaiting();
    scratch.byte(ServerRecord.update);
    scratch.varint(time.length + end - start);
    scratch.raw(time.bytes, 0, time.length);
    scratch.raw(source, start, end);
    if (waits) {
      this.enqueue(scratch.take(), nowMs);
      return;
    }
    const queuedBefore = source[start] & Section.reset ? this.outlet.queuedBytes : -1;
    this.outlet.write(scratch.view());
    if (queuedBefore < 0) return;
    this.#viewBytes = this.outlet.queuedBytes - queuedBefore;
    this.resets++;
  }

  /** Sends what waits. */
  flush(): void {
    if (!this.hasWaiting) return;
    this.#takeWaiting();
    this.outlet.write(scratch.view());
  }

  #takeWaiting(): void {
    scratch.length = 0;
    if (!this.hasWaiting) return;
    for (const record of this.#waiting) scratch.raw(record);
    this.#waiting = [];
    this.#waitingBytes = 0;
  }

  #isStalled(nowMs: number): boolean {
    const behindBytes = this.outlet.queuedBytes + this.#waitingBytes - this.#viewBytes - this.#channelBytes;
    if (this.stalledSinceMs === undefined && behindBytes > this.#maxQueuedBytes) {
      this.stalledSinceMs = nowMs;
      this.#stalls++;
      this.#needsReset = true;
    }
    return this.stalledSinceMs !== undefined;
  }
}
