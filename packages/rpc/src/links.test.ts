import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { connect, createServer } from 'node:net';
import { expect, onTestFinished, test } from 'vitest';
import { MAX_LINK_BYTES } from './link.ts';
import { Links } from './links.ts';
import { serve } from './server.ts';

const MIB = 1024 * 1024;
const UNREADABLE = 0xff;

const BYTES = {
  encode: (bytes) => ({ finish: () => bytes }),
  decode(bytes) {
    if (bytes.length === 1 && bytes[0] === UNREADABLE) throw new Error('no such packet');
    return bytes;
  },
};

function member(self) {
  const events = [];
  const packets = [];
  const links = new Links({
    self,
    name: 'TestLink',
    incoming: BYTES,
    outgoing: BYTES,
    up: () => events.push('up'),
    packet: (_, bytes) => packets.push(Buffer.from(bytes)),
    down: (_, reason) => events.push(reason),
    unreachable: (_, __, reason) => events.push(`unreachable: ${reason}`),
  });
  onTestFinished(() => links.stop());
  return { links, events, packets };
}

/** Passes bytes on to a port. Once stalled, its present connections stay open and carry nothing. */
async function wireTo(port) {
  const sockets = [];
  const server = createServer((near) => {
    const far = connect(port, '127.0.0.1');
    for (const socket of [near, far]) sockets.push(socket.on('error', () => {}));
    near.pipe(far).pipe(near);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => {
    server.close();
    for (const socket of sockets) socket.destroy();
  });
  return { address: `127.0.0.1:${server.address().port}`, stall: () => sockets.map((socket) => socket.unpipe()) };
}

async function dialing(id = 'listener', direct = false) {
  const [dialer, listener] = [member('dialer'), member('listener')];
  const server = await serve('127.0.0.1:0', { links: [listener.links] });
  onTestFinished(() => server.close());
  const wire = await wireTo(server.port);
  dialer.links.dial([{ id, address: direct ? `127.0.0.1:${server.port}` : wire.address }]);
  return { dialer, listener, wire };
}

async function linked({ direct = false } = {}) {
  const pair = await dialing('listener', direct);
  await expect.poll(() => [pair.dialer.events, pair.listener.events]).toEqual([['up'], ['up']]);
  return pair;
}

test("packets arrive whole and in order both ways at once, also past gRPC's 4 MiB and the kernel's buffers", async () => {
  // The wire's own buffers would take nearly a whole window.
  const { dialer, listener } = await linked({ direct: true });
  const sent = [2, MIB, 9 * MIB + 1, MIB + 1, 3].map((size) => randomBytes(size));
  for (const packet of sent) {
    dialer.links.send('listener', packet);
    listener.links.send('dialer', packet);
  }
  for (const { packets } of [dialer, listener]) {
    await expect.poll(() => packets.length).toBe(sent.length);
    expect(packets.map((packet, index) => packet.equals(sent[index]))).not.toContain(false);
  }
  await expect.poll(() => dialer.links.queuedBytes).toBe(0);
});

test('both ends notice silence and link again, while a link that is merely idle stays up', async () => {
  const idle = await linked();
  const { dialer, listener, wire } = await linked();
  wire.stall();
  await expect.poll(() => dialer.events).toEqual(['up', 'the other end fell silent', 'up']);
  await expect.poll(() => listener.events).toEqual(['up', expect.stringMatching(/silent|dialed again/), 'up']);
  expect([idle.dialer.events, idle.listener.events]).toEqual([['up'], ['up']]);
});

test('a queue stops growing at its limit, and then the link goes down', async () => {
  const { dialer, listener, wire } = await linked();
  wire.stall();
  const packet = new Uint8Array(8 * MIB);
  for (let sent = 0; sent < 2 * MAX_LINK_BYTES; sent += packet.length) dialer.links.send('listener', packet);
  expect(dialer.links.queuedBytes).toBeLessThanOrEqual(MAX_LINK_BYTES + MIB);
  // The sender may be in mid-tick.
  expect(dialer.events).toEqual(['up']);
  await expect.poll(() => dialer.events).toEqual(['up', 'the send queue is full', 'up']);
  expect(dialer.links.queuedBytes).toBe(0);
  expect(listener.packets).toEqual([]);
});

test('an unreadable packet breaks the link, and nothing behind it gets through', async () => {
  const { dialer, listener } = await linked();
  for (const byte of [1, UNREADABLE, 2]) dialer.links.send('listener', Uint8Array.of(byte));
  await expect.poll(() => listener.events).toEqual(['up', 'a packet cannot be read: no such packet', 'up']);
  expect(listener.packets).toEqual([Buffer.of(1)]);
});

test('a process at the address of an earlier one is not taken for it', async () => {
  const { dialer, listener } = await dialing('predecessor');
  expect(dialer.links.settled).toBe(false);
  await expect.poll(() => dialer.events).toEqual(['unreachable: another process has this address now']);
  expect(dialer.links.settled).toBe(true);
  expect(listener.events).toEqual([]);
});
