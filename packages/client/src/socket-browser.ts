/** The part of the standard WebSocket that the SDK uses, and that `ws` has too. */
export type Socket = Pick<WebSocket, 'onopen' | 'onmessage' | 'onerror' | 'onclose' | 'bufferedAmount' | 'close'> & {
  send(frame: string | Uint8Array): void;
};

export function openSocket(url: string, protocol: string): Socket {
  const socket = new WebSocket(url, protocol);
  socket.binaryType = 'arraybuffer';
  return socket;
}

/** A browser limits its requests to one server by itself. */
export const inTurn: <Result>(
  request: () => Promise<Result>,
  origin: string,
  signal: AbortSignal,
  progress?: () => void,
) => Promise<Result> = (request) => request();
