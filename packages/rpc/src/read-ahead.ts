import type { Http2Server } from 'node:http2';
import type { Socket } from 'node:net';
import { Duplex } from 'node:stream';

/** Goes on reading a socket, by up to `maxBytes`, while its reader pauses. */
function readAhead(socket: Socket, maxBytes: number): Duplex {
  const stream = new Duplex({
    readableHighWaterMark: maxBytes,
    read: () => void socket.resume(),
    writev(pieces, written): void {
      socket.write(Buffer.concat(pieces.map(({ chunk }) => chunk)), written);
    },
    // At once, since Node crashes if HTTP/2 writes to a stream that is still ending. The kernel has all earlier writes.
    final(ended): void {
      socket.end();
      ended();
    },
    destroy(error, destroyed): void {
      socket.destroy();
      destroyed(error);
    },
  });
  socket.setNoDelay();
  socket.on('data', (bytes) => stream.push(bytes) || socket.pause());
  // What has been read ahead is still delivered.
  for (const event of ['end', 'close']) socket.on(event, () => stream.push(null));
  socket.on('error', (error) => stream.destroy(error));
  return stream;
}

/**
 * Node's HTTP/2 reads nothing during a write, so two ends that both write more than the kernel buffers would wait for
 * each other. It is enough that the server goes on reading. `maxBytes` must exceed its window.
 */
export function keepReading(server: Http2Server, maxBytes: number): void {
  const [openSession] = server.listeners('connection');
  server.removeAllListeners('connection').on('connection', (socket: Socket) => {
    // A stream has no address, and refusals name the caller's. fleet-security.test.ts fails if Node renames this field.
    const _peername = { address: socket.remoteAddress, port: socket.remotePort };
    server.prependOnceListener('session', (session) => Object.assign(session.socket, { _peername }));
    openSession.call(server, readAhead(socket, maxBytes));
  });
}
