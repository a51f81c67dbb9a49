import WebSocket from 'ws';
import type { Socket } from './socket-browser.ts';

/** Room for a first view of 50,000 avatars with the largest state. */
const MAX_FRAME_BYTES = 64 * 1024 * 1024;

/** By default a server that never answers a close would keep the process alive for 30 s. */
const CLOSE_TIMEOUT_MS = 2000;

export function openSocket(url: string, protocol: string): Socket {
  const options = { perMessageDeflate: false, maxPayload: MAX_FRAME_BYTES, closeTimeout: CLOSE_TIMEOUT_MS };
  // `ws` has the standard's handlers, but declares event types of its own.
  return new WebSocket(url, protocol, options) as unknown as Socket;
}

export { inTurn } from './request-queue.ts';
