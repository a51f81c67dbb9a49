import type { Duplex } from 'node:stream';
import { ServerDecoder } from '@kiwano/protocol';
import type { Outlet } from '@kiwano/relay';
import type { WebSocket } from 'ws';

/** The first byte of a whole, unfragmented WebSocket frame. */
const TEXT_FRAME = 0x81;
const BINARY_FRAME = 0x82;

function headerSize(length: number): number {
  return length < 126 ? 2 : length < 65_536 ? 4 : 10;
}

/** Writes a frame's header, and returns the offset of its payload. */
function writeHeader(target: Buffer, offset: number, opcode: number, length: number): number {
  const size = headerSize(length);
  target[offset] = opcode;
  target[offset + 1] = size === 2 ? length : size === 4 ? 126 : 127;
  if (size === 4) target.writeUInt16BE(length, offset + 2);
  if (size === 10) target.writeBigUInt64BE(BigInt(length), offset + 2);
  return offset + size;
}

function binaryFrame(records: Uint8Array): Buffer {
  const frame = Buffer.allocUnsafe(headerSize(records.length) + records.length);
  frame.set(records, writeHeader(frame, 0, BINARY_FRAME, records.length));
  return frame;
}

function textFrames(texts: string[]): Buffer {
  const lengths = texts.map((text) => Buffer.byteLength(text));
  const frames = Buffer.allocUnsafe(lengths.reduce((sum, length) => sum + headerSize(length) + length, 0));
  let offset = 0;
  for (const [index, text] of texts.entries()) {
    offset = writeHeader(frames, offset, TEXT_FRAME, lengths[index]);
    offset += frames.write(text, offset);
  }
  return frames;
}

export interface Traffic {
  writes: number;
  sentBytes: number;
}

/**
 * Writes to a client past `ws`, which would make two buffers of each frame and a write of each JSON message.
 * That is safe because, with compression off, `ws` never has a frame of its own half written.
 */
export class SocketOutlet implements Outlet {
  readonly #webSocket: WebSocket;
  readonly #socket: Duplex;
  readonly #traffic: Traffic;
  readonly #decoder: ServerDecoder | undefined;
  unixMs = 0;
  witness: { read(records: Uint8Array): void } | undefined;
  readonly close: Outlet['close'];

  constructor(webSocket: WebSocket, socket: Duplex, binary: boolean, traffic: Traffic, close: Outlet['close']) {
    this.#webSocket = webSocket;
    this.#socket = socket;
    this.#traffic = traffic;
    this.#decoder = binary ? undefined : new ServerDecoder();
    this.close = close;
  }

  get queuedBytes(): number {
    return this.#socket.writableLength;
  }

  write(records: Uint8Array): void {
    if (this.#webSocket.readyState !== this.#webSocket.OPEN) return;
    const frames = this.#decoder
      ? textFrames(this.#decoder.decode(records).map((message) => JSON.stringify(message)))
      : binaryFrame(records);
    this.#traffic.writes++;
    this.#traffic.sentBytes += frames.length;
    this.#socket.write(frames);
    this.witness?.read(records);
  }
}
