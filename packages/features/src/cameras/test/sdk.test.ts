import { watch } from '@kiwano/client';
import { describe, expect, test } from 'vitest';
import { CODECS, until } from '../../../../../test/support/client.ts';
import { logOf, next, sdkWorld, tokenFor } from '../../../../../test/support/sdk-world.ts';

const between = (minX, maxX) => ({ minX, minY: -5, maxX, maxY: 5 });
const shows = (camera, ids) => until(() => expect([...camera.avatars.keys()].sort()).toEqual(ids));
const total = (grid) => grid?.counts.reduce((sum, count) => sum + count);

/** Avatars named by their places, 100 apart. */
async function row(world, count) {
  const gateway = await world.gateway();
  return Promise.all(Array.from({ length: count }, (_, i) => gateway.join({ id: `a${i}`, x: 100 * i, y: i % 2 })));
}

describe.each(CODECS)('in %s', (codec) => {
  test('a camera follows its area, through a reconnect, until it closes', async () => {
    const world = await sdkWorld(codec);
    const avatars = await row(world, 5);
    const stranger = watch(world.url, { area: between(0, 1), codec, token: await tokenFor('stranger') });
    await expect(stranger).rejects.toMatchObject({ code: 'unauthorized' });
    const camera = await world.watch(between(0, 150));
    const [entered, left] = [logOf(camera, 'enter'), logOf(camera, 'leave')];
    await shows(camera, ['a0', 'a1']);
    expect(() => camera.move(between(1, 0))).toThrow('minX must not be above maxX');
    camera.move(between(50, 250));
    await shows(camera, ['a1', 'a2']);
    const kept = camera.avatars.get('a2');
    await camera.away(() => {
      camera.move(between(150, 350));
      avatars[2].move({ x: 201, y: 0 });
    });
    await shows(camera, ['a2', 'a3']);
    await until(() => expect(camera.smoothed(kept)).toEqual({ x: 201, y: 0 }));
    expect(camera.avatars.get('a2')).toBe(kept);
    await camera.close();
    for (const log of [entered, left]) expect(log.map(({ id }) => id).sort()).toEqual(['a0', 'a1', 'a2', 'a3']);
    expect(camera.connected).toBe(false);
  });

  test('the last of many moves counts, though they are past the rate', async () => {
    const world = await sdkWorld(codec, { messageBurst: 5, messagesPerSecond: 20 });
    await row(world, 3);
    const camera = await world.watch(between(0, 10));
    const errors = logOf(camera, 'error');
    for (let x = 0; x <= 200; x += 10) camera.move(between(x, x + 5));
    await shows(camera, ['a2']);
    expect(errors).toEqual([]);
  });

  test('a camera knows its share, also when sampling ended while it was away', async () => {
    const world = await sdkWorld(codec, { maxWatched: 10 });
    await row(world, 40);
    const camera = await world.watch(between(0, 4000));
    const samples = logOf(camera, 'sample');
    await until(() => expect(samples.at(-1)?.share).toBeLessThan(1));
    expect(camera.share).toBe(samples.at(-1).share);
    await camera.away(() => camera.move(between(0, 150)));
    await shows(camera, ['a0', 'a1']);
    expect([camera.share, samples.at(-1).share]).toEqual([1, 1]);
  });

  test.each(['player', 'camera', 'gateway'])('a %s keeps the far crowd through a reconnect', async (kind) => {
    const world = await sdkWorld(codec);
    await row(world, 5);
    const client = await {
      player: () => world.join('me', { x: -9000, y: 0 }),
      camera: () => world.watch(between(0, 1)),
      gateway: world.gateway,
    }[kind]();
    const grids = logOf(client, 'density');
    client.watchDensity(between(0, 450));
    await until(() => expect(total(grids.at(-1))).toBe(5));
    expect(Object.keys(grids[0]).sort()).toEqual(['area', 'columns', 'counts', 'rows', 'time']);
    await client.away();
    await next(client, 'density');
    client.watchDensity(between(0, 150));
    await until(() => expect(total(grids.at(-1))).toBe(2));

    // Another's grids are the clock: the first of them is later than the end of these.
    client.watchDensity(null);
    const clock = await world.watch(between(0, 1));
    clock.watchDensity(between(0, 1));
    await next(clock, 'density');
    const { length } = grids;
    for (const _ of [1, 2]) await next(clock, 'density');
    expect(grids).toHaveLength(length);
  });

  test('on the sphere a camera and its grid cross the date line', async () => {
    const world = await sdkWorld(codec, { geometry: 'sphere' });
    const gateway = await world.gateway();
    await Promise.all(
      Object.entries({ west: 179.5, east: -179.5, out: 0 }).map(([id, lng]) => gateway.join({ id, lat: 10, lng })),
    );
    const area = { minLat: 9, minLng: 179, maxLat: 11, maxLng: -179 };
    const camera = await world.watch(area);
    await shows(camera, ['east', 'west']);
    expect(camera.avatars.get('east')).toEqual({ id: 'east', lat: 10, lng: -179.5, state: null });
    const grids = logOf(camera, 'density');
    camera.watchDensity(area);
    await until(() => expect(total(grids.at(-1))).toBe(2));
    for (const [name, degrees] of Object.entries(area)) expect(grids[0].area[name]).toBeCloseTo(degrees, 0);
  });
});
