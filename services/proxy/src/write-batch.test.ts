import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { connect, createServer } from 'node:net';
import { expect, onTestFinished, test } from 'vitest';
import { descriptorOf, WriteBatch } from './write-batch.ts';

/** A socket whose other end reads nothing until `expectAll`. */
async function open(batch, descriptor = descriptorOf) {
  const server = createServer();
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const client = connect(server.address().port, '127.0.0.1').pause();
  const [socket] = await once(server, 'connection');
  onTestFinished(() => {
    client.destroy();
    server.close();
  });
  const [sent, own] = [[], descriptor(socket)];
  return {
    socket,
    write(bytes) {
      if (socket.writable) sent.push(bytes);
      batch.write(socket, own, bytes.length, bytes, (target, offset) => target.set(bytes, offset));
    },
    async expectAll() {
      socket.end();
      expect(Buffer.concat(await client.toArray()).equals(Buffer.concat(sent))).toBe(true);
    },
  };
}

test('each socket gets its bytes in order, whatever their sizes, also one without a descriptor as under TLS', async () => {
  const batch = new WriteBatch();
  const ends = [await open(batch), await open(batch), await open(batch, () => -1)];
  const writeAll = () => {
    for (const size of [1, 300, 5000, 2, 70_000, ...Array(20).fill(4000), 3])
      for (const end of ends) end.write(randomBytes(size));
  };
  batch.gather(writeAll);
  writeAll();
  for (const end of ends) await end.expectAll();
});

test('a socket that fills up in the middle of a batch queues the rest in order, and holds up no other', async () => {
  const batch = new WriteBatch();
  const [full, other] = [await open(batch), await open(batch)];
  while (full.socket.writableLength < 200_000)
    batch.gather(() => {
      for (let count = 0; count < 15; count++) full.write(randomBytes(4001));
      other.write(randomBytes(1));
    });
  expect(other.socket.writableLength).toBe(0);
  await full.expectAll();
  await other.expectAll();
});

test('what is written to a closed socket does not reach the next owner of its descriptor', async () => {
  const batch = new WriteBatch();
  const closed = await open(batch);
  closed.socket.on('error', () => {}).destroy();
  const next = await open(batch);
  const stale = () =>
    batch.write(closed.socket, descriptorOf(next.socket), 1, 0, (target, at) => target.fill(1, at, at + 1));
  stale();
  batch.gather(stale);
  next.write(Buffer.of(2));
  await next.expectAll();
});
