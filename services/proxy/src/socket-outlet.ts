import { writeSync } from 'node:fs';
import type { Duplex } from 'node:stream';
import { ServerDecoder } from '@kiwano/protocol';
import type { Outlet } from '@kiwano/proxy-core';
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

/** Shared by all sockets, for frames that the kernel takes at once. */
const scratch = Buffer.allocUnsafe(64 * 1024);

/** The descriptor of a plain TCP socket, or -1 where Node has none to give, as on Windows. */
function descriptorOf(socket: Duplex): number {
  return 'encrypted' in socket ? -1 : ((socket as { _handle?: { fd?: number } })._handle?.fd ?? -1);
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
  readonly #descriptor: number;
  readonly #traffic: Traffic;
  readonly #decoder: ServerDecoder | undefined;
  unixMs = 0;
  probe: { read(records: Uint8Array): void } | undefined;
  readonly close: Outlet['close'];

  constructor(webSocket: WebSocket, socket: Duplex, binary: boolean, traffic: Traffic, close: Outlet['close']) {
    this.#webSocket = webSocket;
    this.#socket = socket;
    this.#descriptor = descriptorOf(socket);
    this.#traffic = traffic;
    this.#decoder = binary ? undefined : new ServerDecoder();
    this.close = close;
  }

  get queuedBytes(): number {
    return this.#socket.writableLength;
  }

  write(records: Uint8Array): void {
    if (this.#webSocket.readyState !== this.#webSocket.OPEN) return;
    if (this.#decoder) {
      const frames = textFrames(this.#decoder.decode(records).map((message) => JSON.stringify(message)));
      this.#send(frames, frames.length);
    } else {
      const size = headerSize(records.length) + records.length;
      const frame = size <= scratch.length ? scratch : Buffer.allocUnsafe(size);
      frame.set(records, writeHeader(frame, 0, BINARY_FRAME, records.length));
      this.#send(frame, size);
    }
    this.probe?.read(records);
  }

  /** With nothing queued, it goes past the stream too, whose bookkeeping adds a third to the system call. */
  #send(frames: Buffer, size: number): void {
    const socket = this.#socket;
    this.#traffic.writes++;
    this.#traffic.sentBytes += size;
    let written = 0;
    // `writable` turns false before the descriptor is closed, and so before another socket can have it.
    if (this.#descriptor >= 0 && socket.writableLength === 0 && socket.writable) {
      try {
        written = writeSync(this.#descriptor, frames, 0, size);
      } catch {
        // The stream waits if the socket is full, and reports any other error.
      }
    }
    if (written < size) socket.write(Buffer.from(frames.subarray(written, size)));
  }
}
