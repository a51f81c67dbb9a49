import { ByteWriter } from '@kiwano/protocol';

/** Up to this size the buffer is kept, however little of it a tick uses. */
const KEPT_BYTES = 64 * 1024;

/** It shrinks once it has been far too large for this many ticks in a row. */
const ROOMY_TICKS = 20;

/** The frames for one proxy. */
export class FrameBuffer extends ByteWriter {
  #roomyTicks = 0;

  /** A `borrowed` result is valid until the next write. It also gives back the room that a rush of first views took. */
  override take(borrowed: boolean = false): Uint8Array {
    const frames = borrowed ? this.view() : super.take();
    this.length = 0;
    this.#roomyTicks = this.bytes.length > KEPT_BYTES + 4 * frames.length ? this.#roomyTicks + 1 : 0;
    if (this.#roomyTicks >= ROOMY_TICKS) this.bytes = new Uint8Array(KEPT_BYTES + 1.5 * frames.length);
    return frames;
  }
}
