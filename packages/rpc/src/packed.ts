import { ByteReader, type ByteWriter, Field, MAX_VARINT_BYTES, putVarint, toTimeSteps } from '@kiwano/protocol';

/** What a proxy tells a shard about one avatar. Numbered by the proxy, so that any host can put them in order. */
export const InputKind = {
  /** A pose, as `writePose` lays it out, then its stamp as a varint. */
  move: 0,
  /** JSON text. */
  state: 1,
  /** The ref and the receiver's id as text, either of which may be empty, then JSON text. */
  send: 2,
  /** The ref as text. */
  neighbors: 3,
  leave: 4,
  /** Asks for a reset and the whole view. */
  reset: 5,
  /** Does nothing but show a new host whether earlier inputs are missing. */
  sync: 6,
  /** Asks for the ids in the avatar's view. */
  view: 7,
  /** For a sink, whose number stands in place of the session. Not numbered. */
  sink: 8,
  /** As `send`, with a topic for the receiver, of which the empty one is everybody, and the proxies as a list of `Receivers`. An empty list is all. */
  broadcast: 9,
  /** As `send`, with a space's name and what `writeReceivers` lays out for the receiver. */
  sendToListed: 10,
  /** A pose, then a `SpaceRecord`. The avatar's view starts again. */
  travel: 11,
  /** `Traits`. */
  traits: 12,
  /** Asks for the frame `confirmed`. */
  confirm: 13,
} as const;

/** What a shard tells a proxy about one avatar. Numbered from 1 at each insertion, across transfers. */
export const FrameKind = {
  /** The payload of the client's `update` record, after the time. */
  update: 0,
  /** A whole record for the client. */
  reply: 1,
  /** The sender hosts this avatar. */
  present: 2,
  /** The id of the next host, as UTF-8. */
  handover: 3,
  left: 4,
  /** Inputs went missing: insert the avatar again. */
  lost: 5,
  /** A newer connection has the avatar. */
  replaced: 6,
  /** What an older connection left of the avatar: a pose, as `writePose` lays it out, then the state. Not numbered. */
  kept: 7,
  /** From now on, this avatar's view goes to its sink. */
  included: 8,
  /** Answers `view`: ids as text. */
  view: 9,
  /** From a sink, whose number stands in place of the session. Not numbered. */
  sink: 10,
  /** Answers `travel`. No later frame has anything of the old view. */
  traveled: 11,
  /** Answers `confirm`. Every later frame goes by the inputs ahead of that one. */
  confirmed: 12,
} as const;

/** Inputs and frames share one layout: this header, and `length` bytes. */
export function writeHeader(
  out: ByteWriter,
  session: number,
  insertion: number,
  sequence: number,
  kind: number,
  length: number,
): void {
  out.reserve(4 * MAX_VARINT_BYTES + 1 + length);
  const { bytes } = out;
  let at = putVarint(bytes, out.length, session);
  at = putVarint(bytes, at, insertion);
  at = putVarint(bytes, at, sequence);
  bytes[at++] = kind;
  out.length = putVarint(bytes, at, length);
}

/** Steps through packed inputs or frames without allocating. After `next()`, it reads the payload. */
export class PackedReader extends ByteReader {
  session = 0;
  insertion = 0;
  sequence = 0;
  kind = 0;
  payloadEnd = 0;
  #itemStart = 0;

  next(): boolean {
    this.offset = this.#itemStart = this.payloadEnd;
    if (this.done) return false;
    this.session = this.varint();
    this.insertion = this.varint();
    this.sequence = this.varint();
    this.kind = this.byte();
    const length = this.varint();
    this.payloadEnd = this.offset + length;
    return true;
  }

  /** Nearly all numbers here fit in 28 bits, for which integer arithmetic is several times as fast. */
  override varint(): number {
    const { bytes, offset } = this;
    const end = Math.min(this.end, offset + 4);
    for (let at = offset, value = 0, shift = 0; at < end; shift += 7) {
      const byte = bytes[at++];
      value |= (byte & 127) << shift;
      if (byte > 127) continue;
      this.offset = at;
      return value;
    }
    return super.varint();
  }

  override signed(): number {
    const value = this.varint();
    return value < 2 ** 31 ? (value >> 1) ^ -(value & 1) : value % 2 === 0 ? value / 2 : -(value + 1) / 2;
  }

  /** A copy of what is left of the payload. */
  payload(): Uint8Array {
    return Uint8Array.prototype.slice.call(this.bytes, this.offset, this.payloadEnd);
  }

  /** A copy of the whole item, to keep or to pass on. */
  item(): Uint8Array {
    return Uint8Array.prototype.slice.call(this.bytes, this.#itemStart, this.payloadEnd);
  }
}

export interface StepPose {
  x: number;
  y: number;
  z: number;
  heading: number;
}

/** Among a pose's bits: viewers are to be told that it is a jump. */
export const JUMP_MARK = 256;

/**
 * A mark lasts one tick, so a viewer who changes shards in that tick would miss it. For this long after a jump, the first
 * position that another shard tells is marked too. At worst, one ordinary step is drawn as a jump.
 */
export const RECENT_JUMP_MS = 1000;

/** Among the `Field` bits of one who enters a camera's or a gateway's stream. */
export const RECENT_JUMP_FIELD = 8;

/** Between roles, a move's time goes as a stamp: its time steps, in 16 bits. */
export const stampOf = (unixMs: number): number => toTimeSteps(unixMs) % 2 ** 16;

/** In time steps. Negative if the two clocks differ by more than the move's age. */
export const ageOfStamp = (stamp: number, nowStamp: number): number => ((nowStamp - stamp) << 16) >> 16;

/** A varint of `bits`, x and y in steps, then `z` and `heading` if their `Field` bits are among them. */
export function writePose(out: ByteWriter, bits: number, { x, y, z, heading }: StepPose): void {
  out.varint(bits);
  out.signed(x);
  out.signed(y);
  if (bits & Field.z) out.decimal(z);
  if (bits & Field.heading) out.decimal(heading);
}

/** Fills in `pose`, with NaN for what is absent, and returns the bits. */
export function readPose(reader: ByteReader, pose: StepPose): number {
  const bits = reader.varint();
  pose.x = reader.signed();
  pose.y = reader.signed();
  pose.z = bits & Field.z ? reader.decimal() : Number.NaN;
  pose.heading = bits & Field.heading ? reader.decimal() : Number.NaN;
  return bits;
}
