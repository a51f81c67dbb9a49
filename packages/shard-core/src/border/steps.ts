import { ByteReader } from '@kiwano/protocol';
import type { AvatarTable } from '../table/avatar-table.ts';
import { type Handles, NO_SLOT } from './handles.ts';

/** A handle as a 32-bit word, x and y with their offsets as doubles, and the stamp. That is roomy, but costs no arithmetic. */
const STEP_BYTES = 22;

/** Packets are short-lived, so many share one buffer. */
const BUFFER_BYTES = 64 * 1024;

/** Packs the border avatars that did nothing but walk. */
export class StepWriter {
  #view = new DataView(new ArrayBuffer(0));
  #start = 0;
  #end = 0;

  add(handle: number, x: number, y: number, stamp: number): void {
    if (this.#end + STEP_BYTES > this.#view.byteLength) this.#renew();
    this.#view.setInt32(this.#end, handle, true);
    this.#view.setFloat64(this.#end + 4, x, true);
    this.#view.setFloat64(this.#end + 12, y, true);
    this.#view.setUint16(this.#end + 20, stamp, true);
    this.#end += STEP_BYTES;
  }

  /** Those added since the last call, if any. The bytes are never written again. */
  take(): Uint8Array | undefined {
    const start = this.#start;
    this.#start = this.#end;
    return start === this.#end ? undefined : new Uint8Array(this.#view.buffer, start, this.#end - start);
  }

  #renew(): void {
    const begun = new Uint8Array(this.#view.buffer, this.#start, this.#end - this.#start);
    const bytes = new Uint8Array(BUFFER_BYTES + 2 * begun.length);
    bytes.set(begun);
    [this.#view, this.#start, this.#end] = [new DataView(bytes.buffer), 0, begun.length];
  }
}

export const countSteps = (steps: Uint8Array): number => steps.length / STEP_BYTES;

export function applySteps(table: AvatarTable, handles: Handles, steps: Uint8Array): void {
  if (steps.length === 0) return;
  const view = new DataView(steps.buffer, steps.byteOffset, steps.length);
  for (let at = 0; at < steps.length; at += STEP_BYTES) {
    const slot = handles.slotOf(table, view.getInt32(at, true));
    if (slot === NO_SLOT) continue;
    table.place(slot, view.getFloat64(at + 4, true), view.getFloat64(at + 12, true));
    table.stamp[slot] = view.getUint16(at + 20, true);
  }
}

export function applyReaches(table: AvatarTable, handles: Handles, reaches: Uint8Array): void {
  for (const reader = new ByteReader(reaches); !reader.done; ) {
    const [slot, reach] = [handles.slotOf(table, reader.varint()), reader.float64()];
    if (slot !== NO_SLOT) table.reach[slot] = reach;
  }
  table.viewsStale = true;
}
