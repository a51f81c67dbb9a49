import { ByteWriter, Section, ServerRecord } from '@kiwano/protocol';
import type { Outlet } from './outlet.ts';

/** Past this, a client gets nothing more until it has read what it has. One write may be larger, so a view always fits. */
export const MAX_QUEUED_BYTES = 1024 * 1024;

const scratch = new ByteWriter(4096);
const time = new ByteWriter(16);

/** What goes to one socket. Messages and replies wait for the tick's update, so that all share one write. */
export class Delivery {
  readonly outlet: Outlet;
  /** Since when the client has been too far behind. What it misses meanwhile is made good by a reset. */
  stalledSinceMs: number | undefined;
  /** Since when records have waited. */
  waitingSinceMs = 0;
  #waiting: Uint8Array[] = [];
  #waitingBytes = 0;
  #needsReset = true;

  constructor(outlet: Outlet) {
    this.outlet = outlet;
  }

  get hasWaiting(): boolean {
    return this.#waiting.length > 0;
  }

  enqueue(record: Uint8Array, nowMs: number): void {
    if (this.#isStalled(nowMs)) return;
    if (this.#waiting.length === 0) this.waitingSinceMs = nowMs;
    this.#waiting.push(record);
    this.#waitingBytes += record.length;
  }

  /** Sends what waits, and then an update whose payload after the time is `source[start..end)`. */
  update(source: Uint8Array, start: number, end: number, unixMs: number, nowMs: number): void {
    if (this.#isStalled(nowMs) || (this.#needsReset && !(source[start] & Section.reset))) return;
    this.#needsReset = false;
    // Two shards' clocks may differ, and the client's time must not run backwards.
    const elapsedMs = Math.max(0, unixMs - this.outlet.unixMs);
    this.outlet.unixMs += elapsedMs;
    time.length = 0;
    time.varint(elapsedMs);
    this.#takeWaiting();
    scratch.byte(ServerRecord.update);
    scratch.varint(time.length + end - start);
    scratch.raw(time.bytes, 0, time.length);
    scratch.raw(source, start, end);
    this.outlet.write(scratch.view());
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
    if (this.stalledSinceMs === undefined && this.outlet.queuedBytes + this.#waitingBytes > MAX_QUEUED_BYTES) {
      this.stalledSinceMs = nowMs;
      this.#needsReset = true;
    }
    return this.stalledSinceMs !== undefined;
  }
}
