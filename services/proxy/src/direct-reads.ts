import type { Duplex } from 'node:stream';
import { WebSocket } from 'ws';

/** The first byte of a whole, unfragmented frame. */
const TEXT_FRAME = 0x81;
const BINARY_FRAME = 0x82;

const MASKED = 0x80;
const MASK_BYTES = 4;

/** In place of a length, it says that two bytes hold the length. */
const MEDIUM = 126;

/** Shared by all sockets, and as large as Node's own reads. */
const readBuffer = Buffer.allocUnsafeSlow(64 * 1024);
const payload = new Uint8Array(readBuffer.length);

/** Views of `payload` by their length, since making one costs more than reading a move. */
const SHORT_PAYLOADS = Array.from({ length: MEDIUM }, (_, length) => payload.subarray(0, length));

/** The private fields of `ws` that say whether it is between two messages. */
interface Receiver {
  _state?: number;
  _bufferedBytes?: number;
  _fragmented?: number;
}

type Internals = Duplex & Record<symbol, unknown> & { _handle?: { useUserBuffer?(buffer: Buffer): void } };

let fields: { buffer?: symbol; callback?: symbol } | undefined;

/**
 * Gives a socket the option `onread` of `net.connect`, which a server's sockets cannot be given by public means.
 * Returns false if this version of Node keeps it elsewhere.
 */
function setOnRead(socket: Internals, callback: (length: number) => boolean): boolean {
  const find = (name: string): symbol | undefined =>
    Object.getOwnPropertySymbols(socket).find(({ description }) => description === name);
  fields ??= { buffer: find('kBuffer'), callback: find('kBufferCb') };
  if (!fields.buffer || !fields.callback || !socket._handle?.useUserBuffer) return false;
  socket[fields.buffer] = readBuffer;
  socket[fields.callback] = callback;
  socket._handle.useUserBuffer(readBuffer);
  return true;
}

/** Returns the bits that any of the bytes has. */
function unmask(start: number, length: number): number {
  const [from, to] = [readBuffer, payload];
  let bits = 0;
  for (let at = 0; at < length; at++) {
    to[at] = from[start + at] ^ from[start - MASK_BYTES + (at & 3)];
    bits |= to[at];
  }
  return bits;
}

/**
 * Takes a socket's plain messages past the streams of Node and `ws`, which cost several times as much as a move.
 * A plain message is one whole frame within the limit, binary or in ASCII. From the first frame of a read that is
 * anything else, `ws` gets the bytes as it would have. `data` is valid only during the call.
 */
export function readDirectly(
  webSocket: WebSocket,
  socket: Duplex,
  maxPayload: number,
  onMessage: (data: Uint8Array, binary: boolean) => void,
): boolean {
  const receiver = (webSocket as { _receiver?: Receiver })._receiver;
  if (!receiver || 'encrypted' in socket) return false;

  const readPlain = (end: number): number => {
    let at = 0;
    while (end - at >= 2 + MASK_BYTES && webSocket.readyState === WebSocket.OPEN) {
      const first = readBuffer[at];
      const short = readBuffer[at + 1] - MASKED;
      if ((first !== BINARY_FRAME && first !== TEXT_FRAME) || short < 0 || short > MEDIUM) break;
      const length = short < MEDIUM ? short : readBuffer.readUInt16BE(at + 2);
      const start = at + (short < MEDIUM ? 2 : 4) + MASK_BYTES;
      if (length > maxPayload || start + length > end) break;
      if (unmask(start, length) > 127 && first === TEXT_FRAME) break;
      onMessage(length < MEDIUM ? SHORT_PAYLOADS[length] : payload.subarray(0, length), first === BINARY_FRAME);
      at = start + length;
    }
    return at;
  };

  return setOnRead(socket as Internals, (length) => {
    const between = receiver._state === 0 && receiver._bufferedBytes === 0 && receiver._fragmented === 0;
    const taken = between && socket.readableFlowing && socket.readableLength === 0 ? readPlain(length) : 0;
    return taken === length || socket.push(Buffer.from(readBuffer.subarray(taken, length)));
  });
}
