import { ByteWriter, Field, type PackedNeighbor, putVarint, Section, writeJson, writeNeighbor } from '@kiwano/protocol';
import { RECENT_JUMP_FIELD } from '@kiwano/rpc/messages';
import type { Avatar } from '../table/avatar.ts';

class SectionWriter extends ByteWriter {
  count = 0;
  #nextIndex = 0;

  /** Counts an entry, and returns how many places it passes over. */
  skipTo(index: number): number {
    const skip = index - this.#nextIndex;
    this.#nextIndex = index + 1;
    this.count++;
    return skip;
  }

  /** The bytes that `moveTo` will write. */
  get size(): number {
    return this.count === 0
      ? 0
      : this.length + (this.count < 128 ? 1 : this.count < 16_384 ? 2 : this.count < 2 ** 21 ? 3 : 4);
  }

  moveTo(out: ByteWriter): void {
    if (this.count === 0) return;
    const { bytes, length } = this;
    const target = out.bytes;
    const at = putVarint(target, out.length, this.count);
    for (let i = 0; i < length; i++) target[at + i] = bytes[i];
    out.length = at + length;
    this.length = this.count = this.#nextIndex = 0;
  }
}

/** Collects one client's differences, in the order of its view, and lays them out as the protocol's `Section` says. */
export class UpdateBuilder {
  reset = false;
  readonly #leaves = new SectionWriter();
  readonly #enters = new SectionWriter();
  readonly #moves = new SectionWriter();
  readonly #states = new SectionWriter();
  readonly #hops = new SectionWriter();
  readonly #trusted = new SectionWriter();

  /** `index` is its place before anyone left; for the other sections, its place after. */
  leave(index: number): void {
    this.#leaves.varint(this.#leaves.skipTo(index));
  }

  /** Only a proxy may be told of a `recentJump`. */
  enter(neighbor: PackedNeighbor, recentJump: boolean): void {
    const fieldsAt = this.#enters.length;
    this.#enters.count++;
    writeNeighbor(this.#enters, neighbor);
    if (recentJump) this.#enters.bytes[fieldsAt] |= RECENT_JUMP_FIELD;
  }

  /** `timeByte` is for a reader that gets times. */
  move(index: number, dx: number, dy: number, fields: number, avatar: Avatar, timeByte: number | undefined): void {
    this.#moves.varint(this.#moves.skipTo(index) * 4 + fields);
    this.#moves.signed(dx);
    this.#moves.signed(dy);
    // A field that a new login has not set falls back to 0.
    if (fields & Field.z) this.#moves.decimal(avatar.z || 0);
    if (fields & Field.heading) this.#moves.decimal(avatar.heading || 0);
    if (timeByte !== undefined) this.#moves.byte(timeByte);
  }

  state(index: number, avatar: Avatar, json: Uint8Array = avatar.state): void {
    this.#states.varint(this.#states.skipTo(index));
    writeJson(this.#states, json);
  }

  trusted(index: number, avatar: Avatar, json: Uint8Array = avatar.trusted): void {
    this.#trusted.varint(this.#trusted.skipTo(index));
    writeJson(this.#trusted, json);
  }

  hop(index: number, hop: number): void {
    this.#hops.varint(this.#hops.skipTo(index) * 8 + hop);
  }

  /** The `Section` bits so far. Zero means that there is nothing to send. */
  get sections(): number {
    return (
      (this.#leaves.count && Section.leave) |
      (this.#enters.count && Section.enter) |
      (this.#moves.count && Section.move) |
      (this.#states.count && Section.state) |
      (this.#hops.count && Section.hop) |
      (this.#trusted.count && Section.trusted) |
      (this.reset ? Section.reset : 0)
    );
  }

  get size(): number {
    return (
      1 +
      this.#leaves.size +
      this.#enters.size +
      this.#moves.size +
      this.#states.size +
      this.#hops.size +
      this.#trusted.size
    );
  }

  /** Appends the update to `out`, which has room for `size` bytes, and starts on the next. */
  moveTo(out: ByteWriter): void {
    out.bytes[out.length++] = this.sections;
    this.#leaves.moveTo(out);
    this.#enters.moveTo(out);
    this.#moves.moveTo(out);
    this.#states.moveTo(out);
    this.#hops.moveTo(out);
    this.#trusted.moveTo(out);
    this.reset = false;
  }
}
