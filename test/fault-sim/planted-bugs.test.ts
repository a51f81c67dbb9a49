import { expect, onTestFinished, test } from 'vitest';
import { PLANTED_BUGS } from './planted-bugs.ts';
import { simulate } from './simulate.ts';

/** Only the first runs, until a change to the product shifts what a seed plays. Then note the new one. */
const MAX_SEEDS = 300;

test.each(Object.keys(PLANTED_BUGS))(
  'pnpm simulate --plant %s catches the bug',
  async (name) => {
    const { plant, symptom, seed } = PLANTED_BUGS[name];
    onTestFinished(plant());
    let fault = '';
    for (let next = seed; next < seed + MAX_SEEDS && !symptom.test(fault); next++)
      fault = await simulate(next).then(
        () => '',
        ({ message }) => message,
      );
    expect(fault).toMatch(symptom);
  },
  300_000,
);
