import { expect, test } from 'vitest';
import { Footprint } from './footprint.ts';
import { Outline } from './outline.ts';

test('a footprint rules out only what meets no outline, also at its rim and beyond', () => {
  const footprint = new Footprint([0, 0, 320, 320], [new Outline([52, 52, 58, 78, 315, 100, 900, 105], false)]);
  const mayMeet = (...box) => footprint.mayMeet(Float64Array.from(box));
  expect([
    mayMeet(58, 78, 99, 99),
    mayMeet(0, 0, 52, 52),
    mayMeet(800, 0, 801, 320),
    mayMeet(-Infinity, 60, Infinity, 61),
  ]).toEqual([true, true, true, true]);
  expect([mayMeet(61, 52, 309, 200), mayMeet(0, 0, 320, 49), mayMeet(0, 81, 49, 320)]).toEqual([false, false, false]);
});
