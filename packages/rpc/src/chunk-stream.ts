import type { EventEmitter } from 'node:events';
import type { Http2Stream } from 'node:http2';
import { Duplex } from 'node:stream';
import { putVarint } from '@kiwano/protocol';
import { Chunk } from './generated/kiwano/v2/services.pb.ts';

/** Either end of a gRPC stream. */
export type ChunkCall = EventEmitter & { write(chunk: Chunk, written: () => void): boolean };

export type WriteChunk = (chunk: Chunk, written: () => void) => void;

export interface ChunkEvents {
  chunk(chunk: Chunk): void;
  broken(reason: string): void;
}

/** Ahead of each message, gRPC has a byte that says whether it is compressed, and four for its length. */
const PREFIX_BYTES = 5;

/** As in gRPC. */
const MAX_MESSAGE_BYTES = 4 * 1024 * 1024;

/** Up to this size, a copy costs less than a second write. */
const MAX_COPIED_BYTES = 2048;

/** The prefix, `more` with its tag, and the tag and length of `data`. */
const MAX_HEAD_BYTES = PREFIX_BYTES + 2 + 5;
const [DATA_TAG, MORE_TAG] = [0x0a, 0x10];

/** The private fields that lead from a call of grpc-js, layer by layer, to its HTTP/2 stream. */
const INWARD = ['call', 'nextCall', 'child', 'underlyingCalls', '0', 'stream', 'http2Stream'];

function streamUnder(call: object): Http2Stream | undefined {
  const inner = INWARD.map((field) => (call as Record<string, object | undefined>)[field]).find(Boolean);
  return inner instanceof Duplex ? (inner as Http2Stream) : inner && streamUnder(inner);
}

function writeMessage(stream: Http2Stream, { data, more }: Chunk, written: () => void): void {
  // The call is about to report its end.
  if (!stream.writable) return;
  const copied = data.length <= MAX_COPIED_BYTES;
  const head = Buffer.allocUnsafe(MAX_HEAD_BYTES + (copied ? data.length : 0));
  let at = PREFIX_BYTES;
  head[at++] = MORE_TAG;
  head[at++] = Number(more);
  head[at++] = DATA_TAG;
  at = putVarint(head, at, data.length);
  head[0] = 0;
  head.writeUInt32BE(at - PREFIX_BYTES + data.length, 1);
  if (copied) {
    head.set(data, at);
    stream.write(head.subarray(0, at + data.length), written);
    return;
  }
  stream.cork();
  stream.write(head.subarray(0, at));
  stream.write(data, written);
  stream.uncork();
}

/** Returns what takes the stream's bytes, in pieces of any size. */
export function messageReader(events: ChunkEvents): (piece: Buffer) => void {
  let pieces: Buffer[] = [];
  let [heldBytes, neededBytes] = [0, PREFIX_BYTES];
  const giveUp = (reason: string): void => {
    neededBytes = Number.NaN;
    events.broken(reason);
  };
  return (piece) => {
    if (Number.isNaN(neededBytes)) return;
    heldBytes += piece.length;
    if (heldBytes < neededBytes) return void pieces.push(piece);
    const bytes = pieces.length === 0 ? piece : Buffer.concat([...pieces, piece]);
    let at = 0;
    for (neededBytes = PREFIX_BYTES; bytes.length - at >= PREFIX_BYTES; neededBytes = PREFIX_BYTES) {
      const length = bytes.readUInt32BE(at + 1);
      if (bytes[at] !== 0 || length > MAX_MESSAGE_BYTES) return giveUp('a message is compressed or too large');
      neededBytes += length;
      if (bytes.length - at < neededBytes) break;
      const chunk = decodeChunk(new Uint8Array(bytes.buffer, bytes.byteOffset + at + PREFIX_BYTES, length));
      if (!chunk) return giveUp('a message cannot be read');
      at += neededBytes;
      events.chunk(chunk);
    }
    heldBytes = bytes.length - at;
    pieces = heldBytes > 0 ? [bytes.subarray(at)] : [];
  };
}

function decodeChunk(message: Uint8Array): Chunk | undefined {
  try {
    return Chunk.decode(message);
  } catch {
    return undefined;
  }
}

/**
 * Carries a call's chunks once its headers have passed. grpc-js opens, guards and ends the call, but its filters,
 * promises and object streams cost more than all else of a message, so the same messages go straight on its HTTP/2
 * stream. If that stream cannot be found, or grpc-js has begun to read it, they go through grpc-js.
 */
export function carryChunks(call: ChunkCall, events: ChunkEvents): WriteChunk {
  const stream = streamUnder(call);
  // A guard that distrusts the other end has closed the stream by now.
  if (!stream || stream.readableDidRead || stream.closed !== false) {
    call.on('data', events.chunk);
    return (chunk, written) => void call.write(chunk, written);
  }
  stream.removeAllListeners('data').on('data', messageReader(events)).resume();
  // Only a call that is being read reports its end.
  call.on('data', () => {});
  return (chunk, written) => writeMessage(stream, chunk, written);
}
