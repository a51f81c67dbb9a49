import { ByteReader, DecodeError } from './byte-reader.ts';
import { ByteWriter } from './byte-writer.ts';
import { encodeJson, parseJson } from './json.ts';
import type { ClientMessage, Pose } from './messages.ts';
import { Field, fromSteps, toSteps } from './wire.ts';

/**
 * A client's binary frame is one message, and starts with one of these bytes.
 *
 * - json: the rest is the message as JSON text, so every message and every later field has a binary form
 * - move: a varint of `Field` bits, signed x and y in steps, then the fields that are present. Later
 *   fields go behind these under higher bits, and a reader that does not know them stops before them.
 */
export const ClientFrame = { json: 0, move: 1 } as const;

/** Past this, steps no longer fit a varint. Such a move goes as JSON, for the server to refuse. */
const MAX_COMPACT_COORDINATE = 1e13;

const out = new ByteWriter();

function isCompact({ x, y }: Pose): boolean {
  return Math.abs(x) <= MAX_COMPACT_COORDINATE && Math.abs(y) <= MAX_COMPACT_COORDINATE;
}

/** The binary frame of a message. It does not check the limits. */
export function encodeClientMessage(message: ClientMessage): Uint8Array {
  if (message.type === 'move' && message.ref === undefined && isCompact(message)) {
    const { x, y, z, heading } = message;
    out.byte(ClientFrame.move);
    out.varint((z === undefined ? 0 : Field.z) | (heading === undefined ? 0 : Field.heading));
    out.signed(toSteps(x));
    out.signed(toSteps(y));
    if (z !== undefined) out.decimal(z);
    if (heading !== undefined) out.decimal(heading);
  } else {
    const text = encodeJson(message);
    out.byte(ClientFrame.json);
    out.raw(text);
  }
  return out.take();
}

/** What a frame of either codec says, not yet validated. Throws `DecodeError`. */
export function readClientFrame(frame: Uint8Array, binary: boolean): unknown {
  const reader = new ByteReader(frame);
  const kind = binary ? reader.byte() : ClientFrame.json;
  if (kind === ClientFrame.json) return parseJson(reader.rest());
  if (kind !== ClientFrame.move) throw new DecodeError(`no binary message starts with the byte ${kind}`);
  const fields = reader.varint();
  const move: ClientMessage = { type: 'move', x: fromSteps(reader.signed()), y: fromSteps(reader.signed()) };
  if (fields & Field.z) move.z = reader.decimal();
  if (fields & Field.heading) move.heading = reader.decimal();
  return move;
}
