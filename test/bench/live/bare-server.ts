// The least that a proxy can do: read and drop what comes, and write a frame built ahead to every socket each tick.
import { createServer, type Socket } from 'node:net';
import { TICK_MS } from '../measure.ts';

const sockets: Socket[] = [];
let frame: Buffer | undefined;

const server = createServer({ noDelay: true }, (socket) => {
  socket.on('error', () => {});
  socket.once('data', () => {
    socket.write('HTTP/1.1 101 Switching Protocols\r\n\r\n');
    socket.on('data', () => {});
    sockets.push(socket);
  });
});
server.listen(0, '127.0.0.1', () => process.send((server.address() as { port: number }).port));

setInterval(() => {
  if (frame) for (const socket of sockets) socket.write(frame);
}, TICK_MS);

// The parent says how large frames are to be, header included, or 0 for a pause.
process.on('message', (size: number) => {
  frame = size > 0 ? Buffer.alloc(size) : undefined;
  frame?.set(size < 128 ? [0x82, size - 2] : [0x82, 126, (size - 4) >> 8, (size - 4) & 255]);
});
process.on('disconnect', () => process.exit());
