import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { median } from './measure.ts';

const PROCESSES = 5;

const TWO_STARTS = `
import { startWorld } from 'kiwano/server';

const startsMs = [];
while (startsMs.length < 2) {
  const startedMs = performance.now();
  const world = await startWorld({ rules: { move: () => true } });
  startsMs.push(performance.now() - startedMs);
  await world.stop();
}
console.log(JSON.stringify(startsMs));
`;

/** Each in a new process, since its first start also loads the fleet's libraries. */
export async function measureWorldStart() {
  const runs: number[][] = [];
  while (runs.length < PROCESSES) {
    const { stdout } = await promisify(execFile)(process.execPath, ['--input-type', 'module', '--eval', TWO_STARTS]);
    runs.push(JSON.parse(stdout));
  }
  return { firstStartMs: median(runs.map(([first]) => first)), laterStartMs: median(runs.map(([, later]) => later)) };
}
