import { Player } from '@kiwano/proxy-core';
import { expect, test } from 'vitest';
import { Recorder, Rig } from '../../../../../test/support/rig.ts';
import { DENSITY } from '../index.ts';

/** On the sphere. */
const DEGREE = 1e5;

const square = (from, to) => ({ minX: from, minY: from, maxX: to, maxY: to });
const sum = (counts) => counts.reduce((total, count) => total + count);

/** With a session it is a player, whom the range limits. */
function clientOf(session?) {
  const recorder = new Recorder();
  const client = {
    limiter: { spend() {} },
    acknowledge() {},
    offer: (record) => recorder.write(record),
    messages: recorder.messages,
  };
  return session ? Object.assign(new Player(undefined, undefined, { session }), client) : client;
}

const watch = (rig, client, area) => rig.part.requests.density({ area }, client);

function gridOf(rig, area, eye?) {
  const client = clientOf(eye);
  watch(rig, client, area);
  rig.run(1200);
  rig.part.disconnected(client);
  return client.messages[0];
}

test('cells are aligned, take in all shards, and double until 32 of them span the area', () => {
  const rig = new Rig(DENSITY, {}, ['a', 'b']);
  rig.join('ada', -0.01, -10);
  rig.join('bo', 0, -1);
  rig.join('cy', 9.99, -1, { shard: 'b' });
  expect(gridOf(rig, square(-3, 3))).toMatchObject({ area: square(-10, 10), columns: 2, counts: [1, 2, 0, 0] });
  expect(gridOf(rig, square(-10, 309))).toMatchObject({ area: square(-10, 310), columns: 32, rows: 32 });
  expect(gridOf(rig, square(-10, 310))).toMatchObject({ area: square(-20, 320), columns: 17, rows: 17 });
  expect(sum(gridOf(rig, square(-1e8, 1e8)).counts)).toBe(3);
});

test('a cell tells no more than the position grid does', () => {
  const rig = new Rig(DENSITY, { positionGrid: 50 });
  rig.join('ada', 49, 0);
  rig.join('bo', 51, 0);
  expect(gridOf(rig, { ...square(0, 1), maxX: 99 })).toMatchObject({ area: { maxY: 50 }, counts: [0, 2] });
});

test('5,000 clients who look at one place cost the shards what one does, and each gets a grid a second', () => {
  const traffic = (count) => {
    const rig = new Rig(DENSITY);
    rig.join('ada', 150, 150);
    const shown = new Array(count).fill(0);
    for (let i = 0; i < count; i++) watch(rig, { ...clientOf(), offer: () => shown[i]++ }, square(i % 100, 300));
    rig.run(3500);
    expect(new Set(shown)).toEqual(new Set([3]));
    return [rig.requests, rig.reports];
  };
  expect(traffic(5000)).toEqual(traffic(1));
});

test('asking again and again brings no more grids, and counting stops with the last request', () => {
  const rig = new Rig(DENSITY);
  const client = clientOf();
  for (let step = 0; step < 35; step++) {
    watch(rig, client, square(step, 100));
    rig.run(100);
  }
  expect(client.messages).toHaveLength(3);
  rig.part.disconnected(client);
  rig.reports.length = 0;
  rig.run(3000);
  expect([client.messages.length, rig.reports]).toEqual([3, []]);
});

test('a client that never stops panning still gets its grids', () => {
  const rig = new Rig(DENSITY);
  rig.join('ada', 5, 5);
  const client = clientOf();
  for (let step = 0; step < 100; step++) {
    watch(rig, client, square(400 * step, 400 * step + 100));
    rig.run(100);
  }
  expect(client.messages.length).toBeGreaterThanOrEqual(8);
});

test('with a range, no area shows an avatar anybody beyond it, and the grid follows the avatar', () => {
  const rig = new Rig(DENSITY, { range: 100, densityCell: 1 });
  const me = rig.join('me', 0, 0);
  rig.join('near', 60, 60);
  rig.join('beyond', 70.72, 70.72);
  expect(sum(gridOf(rig, square(-1e8, 1e8), me).counts)).toBe(2);
  expect(sum(gridOf(rig, square(69, 72), me).counts)).toBe(0);
  expect(sum(gridOf(rig, square(69, 72)).counts)).toBe(1);

  const client = clientOf(me);
  watch(rig, client, square(-1e8, 1e8));
  rig.run(1000);
  rig.sessions.move(me, { x: 5000, y: 0 });
  rig.run(4000);
  expect(client.messages.at(-1).area.minX).toBeGreaterThan(4800);
  expect(sum(client.messages.at(-1).counts)).toBe(1);
});

test('on the sphere a grid has everybody, and its cells stay wide near a pole', () => {
  const rig = new Rig(DENSITY, { geometry: 'sphere' });
  for (const [lng, lat] of [
    [180, 0],
    [-180, 0],
    [20, 90],
    [0, -90],
  ])
    rig.join(`${lng} ${lat}`, lng * DEGREE, lat * DEGREE);
  const world = gridOf(rig, { minX: -180 * DEGREE, minY: -90 * DEGREE, maxX: 180 * DEGREE, maxY: 90 * DEGREE });
  expect(world).toMatchObject({ area: { minLat: -90, minLng: -180, maxLat: 90, maxLng: 180 }, columns: 32, rows: 16 });
  expect([sum(world.counts), world.counts[8 * 32]]).toEqual([4, 2]);

  for (const lat of [0, 60, 89]) {
    const { area } = gridOf(rig, { minX: 0, maxX: 0, minY: lat * DEGREE, maxY: lat * DEGREE });
    const meters = (area.maxLng - area.minLng) * 111_195 * Math.cos((lat * Math.PI) / 180);
    expect(meters).toBeGreaterThan(10);
    expect(meters).toBeLessThan(20);
  }
});
