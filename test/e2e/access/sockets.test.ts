import { once } from 'node:events';
import { describe, expect, test } from 'vitest';
import { band, Client, CODECS, devFleet, exact, until } from '../../support/client.ts';

/** Frames that break the WebSocket protocol: a reserved opcode, no mask, and text that is not UTF-8. */
const INVALID_FRAMES = ['838000000000', '810141', '818100000000ff'].map((hex) => Buffer.from(hex, 'hex'));

const BAD_COORDINATES = ['1e999', 'null', '"3"', '100000000.01'].map((x) => `{"type":"move","x":${x},"y":0}`);
const BAD_MOVES = {
  json: BAD_COORDINATES,
  binary: [
    ...BAD_COORDINATES.map((text) => Buffer.from(`\0${text}`)),
    // A z that is NaN, and a move that ends early.
    ...['0101000001000000000000f87f', '010000'].map((hex) => Buffer.from(hex, 'hex')),
  ],
};

describe.each(CODECS)('in %s', (codec) => {
  test('an invalid frame, before or after a join, closes that socket alone', async () => {
    const { proxies } = await devFleet({ resumeGraceMs: 600_000 });
    const watcher = await Client.join(proxies[0], codec, {});
    for (const frame of INVALID_FRAMES) {
      for (const client of [await Client.open(proxies[0], codec), await Client.join(proxies[0], codec, { x: 1 })]) {
        client.socket._socket.write(frame);
        expect([1002, 1007]).toContain(await client.closed);
      }
    }
    expect((await watcher.request({ type: 'neighbors' })).neighbors).toHaveLength(3);
  });

  test('a bad coordinate is refused, and nobody else notices', async () => {
    const { proxies } = await devFleet();
    const ada = await Client.join(proxies[0], codec, { id: 'ada' });
    const watcher = await Client.join(proxies[1], codec, { x: 1 });
    for (const frame of BAD_MOVES[codec]) ada.socket.send(frame);
    await until(() =>
      expect(ada.all('error').map(({ code }) => code)).toEqual(BAD_MOVES[codec].map(() => 'bad_message')),
    );
    const { neighbors } = await watcher.request({ type: 'neighbors' });
    expect([neighbors, watcher.updates]).toEqual([[{ id: 'ada', x: 0, y: 0, state: null }], 1]);
  });

  test('positions 30 million units out are as precise as near the origin, and z and heading are passed on', async () => {
    const { proxies } = await devFleet();
    const ada = await Client.join(proxies[0], codec, { id: 'ada', x: 30_000_000.01, y: -30_000_000.02, z: Math.E });
    const watcher = await Client.join(proxies[1], codec, { x: 30_000_000, y: -30_000_000 });
    await watcher.sees('ada', { x: 30_000_000.01, y: -30_000_000.02, z: Math.E });
    ada.move({ x: 30_000_000.024, y: -30_000_000.026, heading: -1.5 });
    await watcher.sees('ada', { x: 30_000_000.02, y: -30_000_000.03, z: Math.E, heading: -1.5 });
  });

  test('odd ids stay apart, in views, messages and resumes', async () => {
    const { proxies } = await devFleet();
    const ids = ['a', '\ufeffa', '😀'.repeat(64), '__proto__', 'constructor', '"\\\n\0'];
    const crowd = await Promise.all(
      ids.map((id, i) => Client.join(proxies[i % 2], codec, { id, x: i, y: (i * i) % 5 })),
    );
    await exact(crowd);
    const [sender] = crowd;
    for (const [index, client] of crowd.entries()) {
      if (client === sender) continue;
      const back = await client.resumeAt(proxies[(index + 1) % 2], codec);
      expect(back.welcome).toMatchObject({ id: ids[index], resumed: true });
      sender.send({ type: 'send', to: back.id, data: back.id });
      back.send({ type: 'send', to: 'a', data: back.id });
      await until(() => expect(back.all('message')).toMatchObject([{ from: 'a', data: back.id }]));
      await until(() => expect(sender.all('message').at(-1)).toMatchObject({ from: back.id, data: back.id }));
    }
  });

  test('a socket can leave and join again, also without waiting in between', async () => {
    const { proxies } = await devFleet();
    const watcher = await Client.join(proxies[1], codec, { id: 'watcher', x: 5 });
    const client = await Client.join(proxies[0], codec, { id: 'ada', state: 1 });
    expect((await client.request({ type: 'join', x: 0, y: 0 })).code).toBe('already_joined');
    expect((await client.request({ type: 'leave' })).type).toBe('ack');
    expect((await client.request({ type: 'move', x: 0, y: 0 })).code).toBe('not_joined');
    await client.join({ id: 'bo', x: 1 });
    await exact([watcher, client]);
    client.send({ type: 'leave' });
    await client.join({ id: 'bo', x: 2, state: 2 });
    await exact([watcher, client]);
    await watcher.sees('bo', { state: 2 });
  });

  test('an avatar that never moves enters with its whole state at each visit', async () => {
    const { proxies } = await devFleet({ k: 1 });
    const statue = await Client.join(proxies[0], codec, { z: 7, state: { carved: 'marble' } });
    // A ring that hides it from outside.
    for (let i = 0; i < 6; i++) await Client.join(proxies[0], codec, { x: 10 * Math.cos(i), y: 10 * Math.sin(i) });
    const walker = await Client.join(proxies[1], codec, { x: 200 });
    for (let visit = 0; visit < 2; visit++) {
      await until(() => expect(walker.view.has(statue.id)).toBe(false));
      walker.move({ x: 1, y: 1 });
      await walker.sees(statue.id, { z: 7, state: { carved: 'marble' } });
      walker.move({ x: 200, y: 0 });
    }
  });

  test('a client that only answers pings stays, and one that does not is cut off', async () => {
    const { proxies } = await devFleet({ pingIntervalMs: 500, resumeGraceMs: 0 });
    const dormant = await Client.join(proxies[0], codec, {});
    const dead = await Client.open(proxies[0], codec, { autoPong: false });
    // It lives until it has been seen, however long that takes.
    dead.socket.on('ping', () => dead.socket.pong());
    await dead.join({ x: 1 });
    await dormant.sees(dead.id);
    dead.socket.removeAllListeners('ping');
    expect(await dead.closed).toBe(1006);
    for (let pings = 0; pings < 2; pings++) await once(dormant.socket, 'ping');
    await until(() => expect(dormant.departed).toEqual([dead.id]));
    dormant.socket.ping();
    await once(dormant.socket, 'pong');
  });
});

test('a client gets one write a tick however much happens, and none when nothing does', async () => {
  const { proxies, metric } = await devFleet({ tickHz: 2, proxies: 1 });
  const crowd = await band(proxies, 4);
  await exact(crowd);
  const counts = () => Promise.all([metric('kiwano_proxy_writes_total'), metric('kiwano_shard_tick_seconds_count')]);
  const [writesBefore, ticksBefore] = await counts();
  for (let round = 1; round <= 10; round++) {
    for (const client of crowd) {
      client.move({ x: client.position.x, y: client.position.y + 0.01 });
      client.send({ type: 'state', state: round, ref: `state ${round}` });
      client.send({ type: 'send', data: round, ref: `send ${round}` });
    }
  }
  await until(() => expect(crowd.map(({ inbox }) => inbox.length)).toEqual(crowd.map(() => 1 + 20 + 30)));
  await exact(crowd);
  const [writes, ticks] = await counts();
  expect(writes - writesBefore).toBeLessThanOrEqual(crowd.length * (ticks - ticksBefore));
  await until(async () => expect((await counts())[1]).toBeGreaterThan(ticks + 1));
  expect((await counts())[0]).toBe(writes);
});
