import { expect, test } from 'vitest';
import { placeKey } from './place-key.ts';

test('in the order of their keys, the cells of a square follow one another side by side', () => {
  const cells = Array.from({ length: 256 }, (_, at) => ({ x: 512 * (at % 16), y: -512 * (1 + (at >> 4)) }));
  cells.sort((a, b) => (placeKey('default', a) < placeKey('default', b) ? -1 : 1));
  const steps = cells.slice(1).map(({ x, y }, at) => Math.hypot(x - cells[at].x, y - cells[at].y));
  expect(new Set(steps)).toEqual(new Set([512]));
});

test("the world's corners have keys of one length, which begin with the space's", () => {
  const keys = [-1e10, 1e10].flatMap((x) => [-1e10, 1e10].map((y) => placeKey('hall', { x, y })));
  expect(new Set(keys).size).toBe(4);
  for (const key of keys) expect(key).toMatch(new RegExp(`^${placeKey('hall')}[0-9a-z]{11}$`));
});
