import { startDevFleet } from '@kiwano/cli';
import { connect } from '@kiwano/client';
import { describe, expect, onTestFinished, test } from 'vitest';

describe.each(['binary', 'json'])('in %s', (codec) => {
  async function world(settings) {
    const fleet = await startDevFleet({ shards: 2, proxies: 1, splitAt: 2, ...settings });
    onTestFinished(() => fleet.stop());
    return async (id, x, y) => {
      const avatar = await connect(fleet.url, { id, x, y, codec });
      onTestFinished(() => avatar.leave());
      return avatar;
    };
  }

  test('range hides, and the grid coarsens', async () => {
    const join = await world({ range: 50, positionGrid: 10 });
    const [me, near] = [await join('me', 0, 0), await join('near', 26, 14), await join('far', 0, 51)];
    expect(me.world).toMatchObject({ range: 50, positionGrid: 10 });
    await expect.poll(() => [...near.neighbors.keys()].sort()).toEqual(['far', 'me']);
    await expect.poll(() => [...me.neighbors.values()]).toEqual([{ id: 'near', x: 30, y: 10, state: null }]);
    await expect(me.send('hello', { to: 'far' })).rejects.toMatchObject({ code: 'not_neighbor' });
  });

  test('with rates by hop, neighbors have a hop, and positions come between ticks', async () => {
    const join = await world({ tickHz: 1, hopHz: [20, 1], k: 2, lingerMs: 0 });
    const [me, gate] = [await join('me', 0, 0), await join('gate', 10, 1)];
    await Promise.all([join('behind', 20, 0), join('north', 10, 30), join('south', 10, -30)]);
    const hops = () => ['gate', 'behind'].map((id) => me.neighbors.get(id)?.hop);
    await expect.poll(hops).toEqual([1, 2]);

    const seen = me.neighbors.get('gate');
    me.smoothed(seen);
    const movesBySecond = new Map();
    let moved = false;
    me.on('move', () => (moved = true));
    me.on('update', ({ time }) => {
      const second = Math.floor(time / 1000);
      if (moved) movesBySecond.set(second, (movesBySecond.get(second) ?? 0) + 1);
      moved = false;
    });
    let steps = 0;
    const mostInOneTick = () => {
      gate.move({ x: 10, y: 1 + (++steps % 50) / 100 });
      return Math.max(...movesBySecond.values());
    };
    await expect.poll(mostInOneTick).toBeGreaterThan(3);
    gate.move({ x: 10, y: 2 });
    await expect.poll(() => me.smoothed(seen)).toEqual({ x: 10, y: 2 });
  });
});
