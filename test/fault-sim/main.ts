import { setImmediate } from 'node:timers/promises';
import { parseArgs } from 'node:util';
import { PLANTED_BUGS } from './planted-bugs.ts';
import { simulate } from './simulate.ts';

const { values } = parseArgs({
  options: { seed: { type: 'string' }, from: { type: 'string' }, count: { type: 'string' }, plant: { type: 'string' } },
});
const first = Number(values.seed ?? values.from ?? 1);
const count = values.seed ? 1 : Number(values.count ?? 100);
if (
  !Number.isInteger(first) ||
  !Number.isInteger(count) ||
  count < 1 ||
  (values.plant && !(values.plant in PLANTED_BUGS))
) {
  console.error('usage: pnpm simulate (--seed N | [--from N] [--count N]) [--plant BUG]');
  console.error(`bugs: ${Object.keys(PLANTED_BUGS).join(', ')}`);
  process.exit(2);
}

PLANTED_BUGS[values.plant]?.plant();

const rejections = [];
process.on('unhandledRejection', (error) => rejections.push(error));

let failed = 0;
for (let seed = first; seed < first + count; seed++) {
  try {
    await simulate(seed, values.seed ? console.log : undefined);
    await setImmediate();
    if (rejections.length > 0) throw rejections.splice(0)[0];
  } catch (error) {
    failed++;
    console.log(`seed ${seed}: ${values.seed ? error.stack : error.message.replaceAll(/\s+/g, ' ').slice(0, 300)}`);
  }
}
console.log(`${count - failed} passed, ${failed} failed`);
process.exitCode = failed > 0 ? 1 : 0;
