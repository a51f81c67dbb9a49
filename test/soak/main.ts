import { setTimeout as sleep } from 'node:timers/promises';
import { parseArgs } from 'node:util';
import { PrivateRedis } from '@kiwano/registry/testing';
import { median, sum } from '../bench/measure.ts';
import { memoryOf, REPORTS_MEMORY } from '../support/memory.ts';
import { type Role, RoleFleet, until } from '../support/role-fleet.ts';
import { SoakCrowd } from './crowd.ts';

const ROLES: Role[] = ['shard', 'proxy', 'dispatcher', 'allocator'];
const REPLACE_EVERY_MS = 60_000;
const SAMPLE_EVERY_MS = 20_000;

/** Memory follows how many a process holds at the moment, so flat cannot mean equal. */
const MAX_MEMORY_GROWTH = 1.15;

const { values } = parseArgs({ options: { clients: { type: 'string' }, minutes: { type: 'string' } } });
const [clients, minutes] = [Number(values.clients ?? 1500), Number(values.minutes ?? 10)];
if (!Number.isInteger(clients) || clients < 10 || !(minutes >= 1)) {
  console.error('usage: pnpm soak [--clients N] [--minutes N], with at least 10 clients and 1 minute');
  process.exit(2);
}

// The kernel buffers megabytes for a stalled reader, so with the default queue the SDK would give up first.
const variables = {
  KIWANO_SPLIT_AT: String(Math.ceil(clients / 2.5)),
  KIWANO_MAX_QUEUED_BYTES: '131072',
  ...REPORTS_MEMORY,
};
const fleet = new RoleFleet(await PrivateRedis.create(), variables);
const endMs = performance.now() + 60_000 * minutes;

async function every(intervalMs: number, action: (turn: number) => unknown, firstMs = intervalMs) {
  for (
    let turn = 0, dueMs = performance.now() + firstMs;
    Math.max(dueMs, performance.now()) < endMs;
    turn++, dueMs += intervalMs
  ) {
    await sleep(Math.max(1, dueMs - performance.now()));
    await action(turn);
  }
}

/** Replaces the newest process of a role, by a drain and a crash in turn. The oldest stays, to show its memory. */
async function replace(role: Role, turn: number, faults: string[]) {
  const old = fleet.running(role).at(-1);
  await (await fleet.add(role)).ready();
  const signal = turn % 2 === 0 ? 'SIGTERM' : 'SIGKILL';
  const code = await old.stop(signal);
  if (signal === 'SIGTERM' && code !== 0)
    faults.push(`a drained ${role} exited with ${code}: ${old.stderr.slice(-300)}`);
}

async function soak() {
  await fleet.startRoles({ shard: 3, proxy: 2 });
  const veterans = ROLES.map((role) => fleet.running(role)[0]);
  const crowd = new SoakCrowd(fleet.url, clients);
  await crowd.joinAll();
  const memory: number[][] = ROLES.map(() => []);
  let walkedToMs = performance.now();
  const walk = () => {
    const nowMs = performance.now();
    crowd.walk(nowMs - walkedToMs);
    walkedToMs = nowMs;
  };
  const proxyPorts = () => fleet.running('proxy').map(({ port }) => port);
  await Promise.all([
    every(50, walk),
    every(1000, () => crowd.misbehave(proxyPorts(), performance.now())),
    every(REPLACE_EVERY_MS, (turn) => replace('proxy', turn, crowd.faults), REPLACE_EVERY_MS / 4),
    every(REPLACE_EVERY_MS, (turn) => replace('shard', turn + 1, crowd.faults), REPLACE_EVERY_MS / 2),
    every(SAMPLE_EVERY_MS, async () => {
      for (const [index, role] of veterans.entries()) memory[index].push((await memoryOf(role)).retained / 1e6);
      console.error(
        `${memory.map((all, index) => `${ROLES[index]} ${all.at(-1).toFixed(1)} MB`)}`,
        JSON.stringify(crowd.counts),
      );
    }),
  ]);

  crowd.readAgain();
  const verdict = async () => ({ ...crowd.judge(), hosted: sum(await fleet.hosted()) });
  const isWrong = ({ wrongViews, ghosts, hosted }) => wrongViews + ghosts > 0 || hosted !== clients;
  await until(async () => isWrong(await verdict()), 60_000).catch(() => crowd.faults.push('views are not exact'));
  // The first third is for warming up.
  const third = (all: number[], nth: number) =>
    median(all.slice((nth * all.length) / 3, Math.ceil(((nth + 1) * all.length) / 3)));
  const memoryGrowth = Object.fromEntries(
    ROLES.map((role, index) => [role, third(memory[index], 2) / third(memory[index], 1)]),
  );
  for (const role of ROLES)
    if (!(memoryGrowth[role] <= MAX_MEMORY_GROWTH)) crowd.faults.push(`the ${role}'s memory grew`);
  const [, proxy] = veterans;
  const slowReaders = {
    resets: await proxy.metric('kiwano_proxy_resets_total', 'slow_reader'),
    closed: await proxy.metric('kiwano_proxy_closes_total', '4008'),
  };
  return { clients, minutes, ...(await verdict()), memoryGrowth, ...crowd.counts, slowReaders, faults: crowd.faults };
}

const report = await soak().finally(() => fleet.stop());
console.log(JSON.stringify(report));
process.exit(report.faults.length > 0 ? 1 : 0);
