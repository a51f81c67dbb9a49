import { connectGateway, predict, watch } from '@kiwano/client';
import { encodeClientMessage } from '@kiwano/protocol';
import { describe, expect, onTestFinished, test } from 'vitest';
import { Client, CODECS, devFleet, player, until } from '../../support/client.ts';

const apiKey = 'key';

/** The `move` entries about one avatar that a bare client gets from now on. */
function movesOf(client: Client, id: string) {
  const moves = [];
  client.onUpdate = ({ move = [] }) => moves.push(...move.filter((entry) => entry.id === id));
  return moves;
}

/** Forty avatars in a row, over several shards. */
async function row(settings) {
  const fleet = await devFleet({ shards: 3, splitAt: 16, apiKey, ...settings });
  const crowd = await Promise.all(
    Array.from({ length: 40 }, (_, i) => player(fleet.url, { id: `${i}`, x: 10 * i, y: i % 2, state: 0 })),
  );
  await until(async () => expect(await fleet.series('kiwano_shard_hosted')).not.toContain(0));
  await until(() => expect(crowd.every((me, i) => me.neighbors.has(`${i ^ 1}`))).toBe(true));
  return { fleet, crowd };
}

describe.each(CODECS)('in %s', (codec) => {
  test('only a client that asks gets the time and the jump mark of a move', async () => {
    const { proxies } = await devFleet();
    const mover = await Client.join(proxies[0], codec, { id: 'mover' });
    const asks = await Client.join(proxies[1], codec, { id: 'asks', x: 50, times: true });
    const released = await Client.join(proxies[1], codec, { id: 'released', x: -50 });
    await until(() => expect([asks.view.size, released.view.size]).toEqual([2, 2]));
    const [timed, plain] = [movesOf(asks, 'mover'), movesOf(released, 'mover')];
    const tell = async (move) => {
      const fromMs = Date.now();
      const count = timed.length;
      mover.send({ type: 'move', y: 0, ...move });
      await until(() => expect([timed.length, plain.length]).toEqual([count + 1, count + 1]));
      return { ...timed.at(-1), fromMs, toMs: Date.now() };
    };

    // An exact time, unless this machine was too busy to pass the move on within the longest age.
    for (let x = 1, exact = false; !exact; x++) {
      const time = 4 * Math.floor(Date.now() / 4);
      const got = await tell({ x, time });
      expect(got.jump).toBeUndefined();
      exact = got.toMs - time < 400;
      if (exact) expect(got.time).toBe(time);
    }
    for (const [x, time] of [
      [-1, undefined],
      [-2, Date.now() + 3_600_000],
      [-3, Date.now() - 3_600_000],
    ]) {
      const got = await tell({ x, time });
      expect(got.time).toSatisfy((time) => time > got.fromMs - 404 && time <= got.toMs);
    }
    expect(await tell({ x: -4, jump: true })).toMatchObject({ jump: true });
    expect(await tell({ x: 5000 })).toMatchObject({ jump: true });
    expect(new Set(plain.flatMap(Object.keys))).toEqual(new Set(['id', 'x', 'y']));
  });
});

test('the time costs one byte a move, each way', async () => {
  const move = { type: 'move', x: 1, y: 2, heading: 3 };
  expect(encodeClientMessage({ ...move, time: Date.now(), jump: true }).length).toBe(
    encodeClientMessage(move).length + 1,
  );

  const { proxies } = await devFleet();
  const mover = await Client.join(proxies[0], 'binary', { id: 'mover' });
  const viewers = await Promise.all(
    [false, true].map((times, x) => Client.join(proxies[0], 'binary', { x: x + 5, times })),
  );
  await until(() => expect(viewers.map(({ view }) => view.size)).toEqual([2, 2]));
  const bytes = viewers.map(() => 0);
  for (const [i, { socket }] of viewers.entries()) socket.on('message', (data) => (bytes[i] = data.length));
  // The second, since the first's header has the time since each viewer's own last update.
  for (const x of [1, 2]) {
    mover.send({ ...move, x });
    await until(() => expect(viewers.map(({ view }) => view.get('mover').x)).toEqual([x, x]));
  }
  expect(bytes[1]).toBe(bytes[0] + 1);
});

test.each([{}, { hopHz: [20, 1] }])('no message overtakes a move or a state, on any shard: %j', async (settings) => {
  const { fleet, crowd } = await row(settings);
  const gateway = await connectGateway(fleet.url, { token: apiKey });
  onTestFinished(() => gateway.close());
  await gateway.join({ id: 'carried', x: 195, y: 3 });
  await until(() => expect(gateway.neighbors.size).toBeGreaterThan(3));
  const [early, heard] = [[], new Map()];
  for (const receiver of [...crowd, gateway]) {
    receiver.on('message', ({ from, data }) => {
      const seen = receiver.neighbors.get(from);
      if (seen && (seen.state < data || seen.z < data)) early.push({ from, data, seen: { ...seen } });
      // The messages of two senders have no order.
      heard.set(receiver, Math.max(data, heard.get(receiver) ?? 0));
    });
  }
  for (let step = 1; step <= 8; step++) {
    for (const [i, me] of crowd.entries()) {
      me.move({ x: 10 * i, y: (i % 2) + step / 100, z: step });
      me.setState(step);
      void me.send(step);
    }
    await until(() => expect([...heard.values()].filter((last) => last === step)).toHaveLength(41));
  }
  expect(early).toEqual([]);
});

test('a last message comes before its sender leaves', async () => {
  const fleet = await devFleet();
  const sender = await Client.join(fleet.proxies[0], 'json', { id: 'sender' });
  const me = await player(fleet.url, { x: 1, y: 0 });
  await until(() => expect([me.neighbors.size, sender.view.size]).toEqual([1, 1]));
  const log = [];
  for (const name of ['message', 'leave']) me.on(name, () => log.push(name));
  sender.send({ type: 'send', data: 'bye' });
  sender.send({ type: 'leave' });
  await until(() => expect(log).toEqual(['message', 'leave']));
});

test("players on every shard and a camera snap at a jump, and the SDK has the server's clock", async () => {
  const { fleet, crowd } = await row({});
  const camera = await watch(fleet.url, { token: apiKey, area: { minX: -9, minY: -9, maxX: 999, maxY: 9 } });
  onTestFinished(() => camera.close());
  await until(() => expect(camera.avatars.size).toBe(40));
  const drawn = () => [
    ...crowd.flatMap((me) => [...me.neighbors.values()].map((other) => me.smoothed(other).z ?? 0)),
    ...[...camera.avatars.values()].map((other) => camera.smoothed(other).z ?? 0),
  ];
  const seen = new Set();
  for (const z of [1, 2]) {
    drawn();
    for (const [i, me] of crowd.entries()) me.move({ x: 10 * i, y: i % 2, z }, { jump: true });
    await until(() => {
      const heights = new Set(drawn());
      for (const height of heights) seen.add(height);
      expect(heights).toEqual(new Set([z]));
    });
  }
  expect([...seen].filter((z) => !Number.isInteger(z))).toEqual([]);
  await until(() => expect(Math.abs(crowd[0].serverTime() - Date.now())).toBeLessThan(20));
});

test('a prediction is ahead of the rules, agrees with them, and gives way where they differ', async () => {
  const step = ({ x, y }, dx) => ({ x: x + dx / 3, y });
  const rules = {
    join: (avatar) => avatar.update({ controlled: true }),
    input(avatar, dx) {
      const to = step(avatar, dx);
      if (dx === 9) void avatar.teleport({ x: -7, y: 7 });
      else if (to.x < 20) avatar.move(to);
    },
  };
  const me = await player((await devFleet({ rules })).url, { x: 0, y: 0 });
  const own = predict(me, step);
  let confirmed = 0;
  me.on('self', ({ seq = confirmed }) => (confirmed = seq));
  const walk = async (count) => {
    let last = 0;
    for (let i = 0; i < count; i++) last = own.input(1);
    const predicted = own.position.x;
    await until(() => expect(confirmed).toBe(last));
    return predicted;
  };
  expect(await walk(40)).toBe(13.2);
  expect([own.position, me.position, own.corrections]).toEqual([{ x: 13.2, y: 0 }, { x: 13.2, y: 0 }, 0]);
  expect(await walk(30)).toBe(23.1);
  expect([own.position.x, own.corrections > 0]).toEqual([19.8, true]);
  own.input(9);
  await new Promise((resolve) => me.on('teleport', resolve));
  expect([own.position, own.smoothed()]).toEqual([
    { x: -7, y: 7 },
    { x: -7, y: 7 },
  ]);
});
