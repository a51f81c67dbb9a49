import type { Duplex } from 'node:stream';
import { ServerDecoder } from '@kiwano/protocol';
import type { Outlet } from '@kiwano/proxy-core';
import { WebSocket } from 'ws';
import { descriptorOf, type WriteBatch } from './write-batch.ts';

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

function layRecords(target: Buffer, offset: number, records: Uint8Array): void {
  target.set(records, writeHeader(target, offset, BINARY_FRAME, records.length));
}

function layTexts(target: Buffer, start: number, texts: { text: string; length: number }[]): void {
  let offset = start;
  for (const { text, length } of texts) {
    offset = writeHeader(target, offset, TEXT_FRAME, length);
    offset += target.write(text, offset, length);
  }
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
  readonly #batch: WriteBatch;
  readonly #traffic: Traffic;
  readonly #decoder: ServerDecoder | undefined;
  unixMs = 0;
  probe: { read(records: Uint8Array): void } | undefined;
  readonly close: Outlet['close'];

  constructor(
    webSocket: WebSocket,
    socket: Duplex,
    binary: boolean,
    batch: WriteBatch,
    traffic: Traffic,
    close: Outlet['close'],
  ) {
    this.#webSocket = webSocket;
    this.#socket = socket;
    this.#descriptor = descriptorOf(socket);
    this.#batch = batch;
    this.#traffic = traffic;
    this.#decoder = binary ? undefined : new ServerDecoder();
    this.close = close;
  }

  get queuedBytes(): number {
    return this.#socket.writableLength;
  }

  write(records: Uint8Array): void {
    if (this.#webSocket.readyState !== WebSocket.OPEN) return;
    let size = headerSize(records.length) + records.length;
    if (this.#decoder) {
      const texts = this.#decoder.decode(records).map((message) => {
        const text = JSON.stringify(message);
        return { text, length: Buffer.byteLength(text) };
      });
      size = texts.reduce((sum, { length }) => sum + headerSize(length) + length, 0);
      this.#batch.write(this.#socket, this.#descriptor, size, texts, layTexts);
    } else this.#batch.write(this.#socket, this.#descriptor, size, records, layRecords);
    this.#traffic.writes++;
    this.#traffic.sentBytes += size;
    this.probe?.read(records);
  }
}
