import { parseArgs } from 'node:util';
import { Worker } from 'node:worker_threads';
import { replay } from './fuzz.ts';

/** No input takes a tenth of this, even on a busy machine. */
const HANG_MS = 10_000;

/** The readers need a few MiB. A count that is believed before it is checked needs far more. */
const HEAP_MIB = 256;

const { values } = parseArgs({ options: { seed: { type: 'string' }, count: { type: 'string' } } });
const [first, count] = [Number(values.seed ?? 1), Number(values.count ?? 1_000_000)];
if (!Number.isInteger(first) || !Number.isInteger(count) || first < 0 || count < 1 || first + count > 2 ** 32) {
  console.error('usage: pnpm fuzz [--count N] [--seed N]');
  process.exit(2);
}

// The inputs are read in a thread of their own, so that this one can name the input that hangs or fills the heap.
const current = new Uint32Array(new SharedArrayBuffer(4)).fill(first);
const source = `
  const { parentPort, workerData: { module, first, count, current } } = require('node:worker_threads');
  import('tsx/esm/api').then(({ tsImport }) => tsImport(module, module)).then(({ fuzz }) =>
    parentPort.postMessage(fuzz(first, count, (seed) => Atomics.store(current, 0, seed))));`;
const worker = new Worker(source, {
  eval: true,
  workerData: { module: new URL('./fuzz.ts', import.meta.url).href, first, count, current },
  resourceLimits: { maxOldGenerationSizeMb: HEAP_MIB },
});

function giveUp(cause: string): never {
  console.log(`${cause}\n  ${replay(Atomics.load(current, 0))}`);
  return process.exit(1);
}

let seen = -1;
setInterval(() => {
  const seed = Atomics.load(current, 0);
  if (seed === seen) giveUp(`one input has taken over ${HANG_MS / 1000} s`);
  seen = seed;
}, HANG_MS).unref();

worker.on('error', (error) => giveUp(String(error)));
worker.on('message', ({ tally, failures }) => {
  console.table(tally);
  for (const failure of failures) console.log(failure);
  const passed = Object.values(tally).reduce((sum, { accepted, refused }) => sum + accepted + refused, 0);
  console.log(`${passed} passed, ${failures.length} failed, in ${process.uptime().toFixed(0)} s`);
  process.exit(failures.length > 0 ? 1 : 0);
});
