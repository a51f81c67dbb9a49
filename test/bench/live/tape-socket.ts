import { connect, type Socket } from 'node:net';
import { ByteReader, ByteWriter } from '@kiwano/protocol';

const Opcode = { binary: 2, close: 8, ping: 9, pong: 10 };
const readBuffer = Buffer.alloc(256 * 1024);

/** A client's frame of under 64 KiB. Its mask is zero, which leaves the payload as it is. */
function clientFrame(opcode: number, payload: Uint8Array) {
  const long = payload.length >= 126;
  const start = long ? 8 : 6;
  const frame = Buffer.allocUnsafe(start + payload.length).fill(0, 0, start);
  frame[0] = 0x80 | opcode;
  frame[1] = 0x80 | (long ? 126 : payload.length);
  if (long) frame.writeUInt16BE(payload.length, 2);
  frame.set(payload, start);
  return frame;
}

/**
 * A WebSocket client that only records what it gets, and when. The generator shares the machine with the
 * server, so all decoding waits until the measurement is over.
 */
export class TapeSocket {
  receivedBytes = 0;
  receivedFrames = 0;
  closed = false;
  readonly #socket: Socket;
  readonly #tape = new ByteWriter(4096);
  #rest: Buffer | undefined;
  #opened: (() => void) | undefined;
  #listener: ((message: Uint8Array) => void) | undefined;

  constructor(port: number) {
    const onread = { buffer: readBuffer, callback: (length: number) => this.#read(length) };
    this.#socket = connect({ port, host: '127.0.0.1', noDelay: true, onread });
    this.#socket.on('error', () => {}).on('close', () => (this.closed = true));
  }

  static async open(url: string, protocol?: string) {
    const { port, host, pathname, search } = new URL(url);
    const client = new TapeSocket(Number(port));
    const headers = [
      `GET ${pathname}${search} HTTP/1.1`,
      `Host: ${host}`,
      'Connection: Upgrade',
      'Upgrade: websocket',
      'Sec-WebSocket-Version: 13',
      `Sec-WebSocket-Key: ${Buffer.alloc(16).toString('base64')}`,
      ...(protocol ? [`Sec-WebSocket-Protocol: ${protocol}`] : []),
    ];
    client.#socket.write(`${headers.join('\r\n')}\r\n\r\n`);
    await new Promise<void>((resolve, reject) => {
      client.#opened = resolve;
      client.#socket.once('close', () => reject(new Error(`${url} did not open`)));
    });
    return client;
  }

  send(payload: Uint8Array) {
    this.#socket.write(clientFrame(Opcode.binary, payload));
  }

  /** The first message, which may have come already. */
  async first() {
    if (this.#tape.length === 0) await new Promise((resolve) => (this.#listener = resolve));
    return this.messages().next().value.message as Uint8Array;
  }

  *messages() {
    for (const reader = new ByteReader(this.#tape.view()); !reader.done; )
      yield { atMs: reader.varint() / 10, message: reader.sized() };
  }

  destroy() {
    this.#socket.destroy();
  }

  #read(length: number) {
    this.receivedBytes += length;
    const bytes = this.#rest ? Buffer.concat([this.#rest, readBuffer.subarray(0, length)]) : readBuffer;
    const end = this.#rest ? bytes.length : length;
    let at = this.#opened ? this.#passHandshake(bytes.subarray(0, end)) : 0;
    while (!this.#opened && end - at >= 2) {
      const short = bytes[at + 1];
      const start = at + (short < 126 ? 2 : short === 126 ? 4 : 10);
      if (start > end) break;
      const size = short < 126 ? short : short === 126 ? bytes.readUInt16BE(at + 2) : bytes.readUInt32BE(at + 6);
      if (start + size > end) break;
      this.#frame(bytes[at] & 15, bytes, start, start + size);
      at = start + size;
    }
    this.#rest = at < end ? Buffer.from(bytes.subarray(at, end)) : undefined;
    return true;
  }

  #passHandshake(bytes: Buffer) {
    const end = bytes.indexOf('\r\n\r\n');
    if (end < 0) return 0;
    if (bytes.includes('HTTP/1.1 101')) this.#opened();
    else this.destroy();
    this.#opened = undefined;
    return end + 4;
  }

  #frame(opcode: number, bytes: Buffer, start: number, end: number) {
    if (opcode === Opcode.ping) this.#socket.write(clientFrame(Opcode.pong, bytes.subarray(start, end)));
    if (opcode !== Opcode.binary) return;
    this.receivedFrames++;
    this.#tape.varint(Math.round(10 * performance.now()));
    this.#tape.varint(end - start);
    this.#tape.raw(bytes, start, end);
    this.#listener?.(bytes);
    this.#listener = undefined;
  }
}
