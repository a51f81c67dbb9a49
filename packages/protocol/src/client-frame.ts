import { encodeText } from '#text';
import { ByteReader, DecodeError } from './byte-reader.ts';
import { parseJson } from './json.ts';
import { markRoundedIntegers } from './large-integers.ts';
import type { ClientMessage, GatewayMessage, GatewayMove, Pose, Timing } from './messages.ts';
import { TIME_CYCLE_MS, TIME_STEP_MS, toTimeSteps } from './move-time.ts';
import { zigzag } from './number-writer.ts';
import { degreesToSteps, type LatLng, type Point, type Position, STEPS_PER_DEGREE } from './positions.ts';
import { DECIMAL_SCALE, Field, fromSteps, MoveField, toSteps } from './wire.ts';

/**
 * A client's binary frame is one message, and starts with one of these bytes.
 *
 * - json: the rest is the message as JSON text, so every message and every later field has a binary form
 * - move: a varint of `Field` and `MoveField` bits, signed x and y in steps, then the fields that are present. Later
 *   fields go behind these under higher bits, and a reader that does not know them stops before them.
 * - moves, from a gateway: up to the end, a varint that names an avatar and then its move as above
 */
export const ClientFrame = { json: 0, move: 1, moves: 2 } as const;

/** Past this, steps no longer fit a varint. Such a move goes as JSON, for the server to refuse. */
const MAX_COMPACT_COORDINATE = 1e13;
const MAX_COMPACT_DEGREES = 1e8;

// A frame is a few bytes, so plain arrays do, and the SDK need not carry `ByteWriter`. These two write as that does.

function pushVarint(out: number[], value: number): void {
  let rest = value;
  for (; rest > 127; rest = Math.floor(rest / 128)) out.push((rest % 128) | 128);
  out.push(rest);
}

function pushDecimal(out: number[], value: number): void {
  const scaled = Math.round(value * DECIMAL_SCALE);
  if (scaled / DECIMAL_SCALE === value && Math.abs(scaled) < 2 ** 40) pushVarint(out, 2 * zigzag(scaled));
  else out.push(1, ...new Uint8Array(new Float64Array([value]).buffer));
}

function isCompact(position: Position): boolean {
  const { x, y, lat, lng } = position as Point & LatLng;
  if (x === undefined) return Math.abs(lat) <= MAX_COMPACT_DEGREES && Math.abs(lng) <= MAX_COMPACT_DEGREES;
  return Math.abs(x) <= MAX_COMPACT_COORDINATE && Math.abs(y) <= MAX_COMPACT_COORDINATE;
}

function writeMove(out: number[], pose: Pose<Position> & Timing): void {
  const { x, y, lat, lng, z, heading, time, jump } = pose as Pose<Point & LatLng> & Timing;
  const timing = (time === undefined ? 0 : MoveField.time) | (jump ? MoveField.jump : 0);
  pushVarint(out, (z === undefined ? 0 : Field.z) | (heading === undefined ? 0 : Field.heading) | timing);
  pushVarint(out, zigzag(x === undefined ? degreesToSteps(lng) : toSteps(x)));
  pushVarint(out, zigzag(x === undefined ? degreesToSteps(lat) : toSteps(y)));
  if (z !== undefined) pushDecimal(out, z);
  if (heading !== undefined) pushDecimal(out, heading);
  if (time !== undefined) out.push(toTimeSteps(time % TIME_CYCLE_MS));
}

function readMove<Move extends Pose<Position> & Timing>(reader: ByteReader, fields: number, move: Move): Move {
  if ('x' in move) {
    move.x = fromSteps(reader.signed());
    move.y = fromSteps(reader.signed());
  } else {
    move.lng = reader.signed() / STEPS_PER_DEGREE;
    move.lat = reader.signed() / STEPS_PER_DEGREE;
  }
  if (fields & Field.z) move.z = reader.decimal();
  if (fields & Field.heading) move.heading = reader.decimal();
  if (fields & MoveField.time && !reader.done) move.time = reader.byte() * TIME_STEP_MS;
  if (fields & MoveField.jump) move.jump = true;
  return move;
}

function readMoves(reader: ByteReader, sphere: boolean): GatewayMessage<Position> {
  const known = Field.z | Field.heading | MoveField.time | MoveField.jump;
  const moves: GatewayMove<Position>[] = [];
  while (!reader.done) {
    const avatar = reader.varint();
    const fields = reader.varint();
    // Entries have no length, so there is no way past a field of unknown size.
    if (fields > known || fields & ~known) throw new DecodeError('a move has an unknown field');
    moves.push(readMove(reader, fields, sphere ? { avatar, lat: 0, lng: 0 } : { avatar, x: 0, y: 0 }));
  }
  return { type: 'moves', moves };
}

type Message = ClientMessage<Position> | GatewayMessage<Position>;

/** The NUL is the byte `ClientFrame.json`. */
const jsonFrame = (message: Message): Uint8Array => encodeText(`\0${JSON.stringify(message)}`);

/** The binary frame of a message in the public form. It does not check the limits. */
export function encodeClientMessage(message: Message): Uint8Array {
  const moves = message.type === 'moves' ? message.moves : message.type === 'move' ? [message] : [];
  const compact = message.ref === undefined && !('avatar' in message) && moves.every(isCompact);
  return compact ? encodeCheckedMessage(message) : jsonFrame(message);
}

/** The same for the SDK, whose moves are within the limits, have no `ref`, and name avatars only in `moves`. */
export function encodeCheckedMessage(message: Message): Uint8Array {
  const out: number[] = [ClientFrame.move];
  if (message.type === 'move') writeMove(out, message);
  else if (message.type === 'moves') {
    out[0] = ClientFrame.moves;
    for (const move of message.moves) {
      pushVarint(out, move.avatar);
      writeMove(out, move);
    }
  } else return jsonFrame(message);
  return new Uint8Array(out);
}

/** What a frame of either codec says, in the public form and not yet validated. Throws `DecodeError`. */
export function readClientFrame(frame: Uint8Array, binary: boolean, gateway: boolean, sphere: boolean): unknown {
  const reader = new ByteReader(frame);
  const kind = binary ? reader.byte() : ClientFrame.json;
  if (kind === ClientFrame.json) {
    const text = reader.rest();
    return markRoundedIntegers(parseJson(text), text);
  }
  if (kind === ClientFrame.moves && gateway) return readMoves(reader, sphere);
  if (kind !== ClientFrame.move) throw new DecodeError(`no binary message starts with the byte ${kind}`);
  return readMove(reader, reader.varint(), sphere ? { type: 'move', lat: 0, lng: 0 } : { type: 'move', x: 0, y: 0 });
}
