import { expect, test } from 'vitest';
import { simulate } from './simulate.ts';

/** Seeds that have found a fault. */
const FIXTURES = [217];

test.each([...Array.from({ length: 120 }, (_, i) => i + 1), ...FIXTURES])(
  'pnpm simulate --seed %i keeps every promise',
  (seed) => {
    expect(() => simulate(seed)).not.toThrow();
  },
);

test('a seed replays exactly', () => {
  const play = () => {
    const lines = [];
    return [simulate(7, (line) => lines.push(line)), lines];
  };
  expect(play()).toEqual(play());
});
