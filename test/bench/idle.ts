import { setTimeout as sleep } from 'node:timers/promises';
import { processCpuMs } from './live/side.ts';
import { median } from './measure.ts';

const SETTLE_MS = 3000;
const ROUNDS = 5;
const ROUND_MS = 2000;

/** By role, the share of a core that its busiest process takes while the fleet has no clients. */
export async function idleCores(pids: Record<string, number[]>): Promise<Record<string, number>> {
  const all = Object.values(pids).flat();
  const rounds: number[][] = [];
  await sleep(SETTLE_MS);
  while (rounds.length < ROUNDS) {
    const [before, fromMs] = [all.map(processCpuMs), performance.now()];
    await sleep(ROUND_MS);
    rounds.push(all.map((pid, at) => (processCpuMs(pid) - before[at]) / (performance.now() - fromMs)));
  }
  const coresOf = (pid: number) => median(rounds.map((round) => round[all.indexOf(pid)]));
  return Object.fromEntries(Object.entries(pids).map(([role, own]) => [role, Math.max(...own.map(coresOf))]));
}
