import { runInNewContext } from 'node:vm';
import { expect, test } from 'vitest';
import { connect } from './index.ts';
import { serve } from './testing/scripted-server.ts';

async function joined(options = {}) {
  const { url, peers } = await serve();
  return { me: await connect(url, { x: 0, y: 0, ...options }), received: peers[0].received };
}

test('what JSON would change is refused', async () => {
  const { me } = await joined();
  const values = [new Map([[1, 2]]), new Set([1]), new Uint8Array(1), new Error('x'), new Date(Number.NaN), 1n];
  for (const value of values) {
    const refusal = expect.objectContaining({ code: 'bad_argument' });
    expect(() => me.setState({ value })).toThrow(refusal);
    expect(() => me.send([value])).toThrow(refusal);
  }
});

test("what has a JSON form travels in it, also another realm's values", async () => {
  const { me, received } = await joined();
  const bag = Object.assign(new Set(['key']), { toJSON: () => [...bag] });
  me.setState({ bag, at: new Date(0), none: undefined, foreign: runInNewContext('({ list: [1] })') });
  await expect
    .poll(() => received[1])
    .toEqual({ type: 'state', state: { bag: ['key'], at: '1970-01-01T00:00:00.000Z', foreign: { list: [1] } } });
});

test('a null z or heading, as from geolocation, is left out', async () => {
  const { me, received } = await joined({ z: null, heading: null });
  me.move({ x: 1, y: 2, z: 3, heading: null });
  await expect.poll(() => received[1]).toEqual({ type: 'move', x: 1, y: 2, z: 3 });
  expect(received[0]).not.toHaveProperty('heading');
});
