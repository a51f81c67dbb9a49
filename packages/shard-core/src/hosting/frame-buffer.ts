import { ByteWriter, MAX_VARINT_BYTES, putVarint } from '@kiwano/protocol';
import { FrameKind } from '@kiwano/rpc/messages';

/** A frame's length is written last, as a varint padded to this size. That is enough for 256 MiB. */
const LENGTH_BYTES = 4;

/** Up to this size the buffer is kept, however little of it a tick uses. */
const KEPT_BYTES = 64 * 1024;

/** It shrinks once it has been far too large for this many ticks in a row. */
const ROOMY_TICKS = 20;

/** The frames for one proxy. An update can be written in place, before its length is known. */
export class FrameBuffer extends ByteWriter {
  #view = new DataView(this.bytes.buffer);
  #viewed = this.bytes;
  #payloadStart = 0;
  #roomyTicks = 0;

  get view32(): DataView {
    if (this.#viewed !== this.bytes) [this.#view, this.#viewed] = [new DataView(this.bytes.buffer), this.bytes];
    return this.#view;
  }

  /** Writes the header that `PackedReader` reads, and makes room for `bound` bytes. */
  openUpdate(session: number, insertion: number, sequence: number, bound: number): void {
    this.reserve(3 * MAX_VARINT_BYTES + 1 + LENGTH_BYTES + bound);
    const { bytes } = this;
    const at = putVarint(bytes, putVarint(bytes, putVarint(bytes, this.length, session), insertion), sequence);
    bytes[at] = FrameKind.update;
    this.length = this.#payloadStart = at + 1 + LENGTH_BYTES;
  }

  closeFrame(): void {
    const length = this.length - this.#payloadStart;
    const spread = (length & 0x7f) | ((length & 0x3f80) << 1) | ((length & 0x1fc000) << 2) | ((length >> 21) << 24);
    this.view32.setInt32(this.#payloadStart - LENGTH_BYTES, spread | 0x808080, true);
  }

  /** Also gives back the room that a rush of first views took. */
  override take(): Uint8Array {
    const frames = super.take();
    this.#roomyTicks = this.bytes.length > KEPT_BYTES + 4 * frames.length ? this.#roomyTicks + 1 : 0;
    if (this.#roomyTicks >= ROOMY_TICKS) this.bytes = new Uint8Array(KEPT_BYTES + 1.5 * frames.length);
    return frames;
  }
}
