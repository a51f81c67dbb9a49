import { expect, test } from 'vitest';
import { simulate } from './simulate.ts';

/** Seeds that have found a fault. */
const FIXTURES = [
  127, 217, 232, 286, 604, 650, 724, 940, 953, 1034, 1074, 1151, 1542, 2011, 2043, 2100, 2399, 2753, 3029, 3256, 3679,
  3683, 4492, 5122, 5987, 6427, 7032, 7157, 7916, 8782, 9896, 20532, 20592,
];

test.each([...Array.from({ length: 120 }, (_, i) => i + 1), ...FIXTURES])(
  'pnpm simulate --seed %i keeps every promise',
  async (seed) => {
    await expect(simulate(seed)).resolves.toMatchObject({ endMs: expect.any(Number) });
  },
);

test('a seed replays exactly', async () => {
  const play = async () => {
    const lines = [];
    return [await simulate(7, (line) => lines.push(line)), lines];
  };
  expect(await play()).toEqual(await play());
});
