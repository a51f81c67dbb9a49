import { expect, test } from 'vitest';
import { simulate } from './simulate.ts';

test.each(Array.from({ length: 120 }, (_, i) => i + 1))('pnpm simulate --seed %i keeps every promise', (seed) => {
  expect(() => simulate(seed)).not.toThrow();
});

test('a seed replays exactly', () => {
  const play = () => {
    const lines = [];
    return [simulate(7, (line) => lines.push(line)), lines];
  };
  expect(play()).toEqual(play());
});
