import { fork } from 'node:child_process';
import { once } from 'node:events';
import { FleetModel, type Size } from './fleet/model.ts';
import { countOnRealProcesses } from './fleet/real.ts';
import type { Benchmark } from './measure.ts';

/** It fits on two cores. */
const CHECKED_SIZE: Size = { avatars: 900, shards: 3, proxies: 3, linkAllUpTo: 0 };
const [CHECK_REST_MS, CHECK_MS] = [30_000, 15_000];

/** The model's counts over those of real processes. */
async function checkModel() {
  const real = await countOnRealProcesses(CHECKED_SIZE, CHECK_REST_MS, CHECK_MS);
  const model = new FleetModel(CHECKED_SIZE);
  await model.grow(4500, CHECK_REST_MS);
  const counts = await model.measure(CHECK_MS);
  return Object.fromEntries(Object.keys(real).map((name) => [name, counts[name] / real[name]]));
}

/**
 * Hundreds of roles share one heap here. By default V8 would mark all its gigabytes after every 64 MB of buffers, which
 * is more than once a tick, and that would be most of the measured time. Node 20 cannot be told otherwise.
 */
const HEAP_FLAGS = [
  '--max-semi-space-size=256',
  ...(Number.parseInt(process.versions.node, 10) >= 24 ? ['--external-memory-accounted-in-global-limit'] : []),
];

async function measureSizes(largest: number) {
  const execArgv = [...process.execArgv, ...HEAP_FLAGS];
  const child = fork(new URL('fleet/sizes.ts', import.meta.url), [String(largest)], { execArgv });
  const failed = once(child, 'close').then(([code]) => Promise.reject(new Error(`the model ended with ${code}`)));
  const [figures] = await Promise.race([once(child, 'message'), failed]);
  return figures;
}

export const fleet: Benchmark = async (progress, options) => {
  const largest = Number(options.avatars ?? 1_000_000);
  const { sizes, cpuGrowth } = await measureSizes(largest);
  for (const size of sizes) progress(JSON.stringify({ ...size, cpuGrowth }));
  progress('counting on real processes');
  const modelOverReal = await checkModel();
  const [, middle, large] = sizes;
  const growthOf = (name: string) => large.perAvatarSecond[name] / middle.perAvatarSecond[name];
  const figures = {
    avatars: largest,
    messageGrowth: growthOf('messages'),
    redisGrowth: Math.max(growthOf('redisCalls'), growthOf('redisBytes')),
    cpuGrowth,
    proxiesPerShard: Math.max(...sizes.map(({ proxiesPerShard }) => proxiesPerShard)),
    exactWhileMoving: Math.min(...sizes.map(({ exactWhileMoving }) => exactWhileMoving)),
    modelOverReal,
    sizes,
  };
  const targets = {
    'avatars >= 1000000': largest >= 1_000_000,
    'messageGrowth <= 1.2': figures.messageGrowth <= 1.2,
    'redisGrowth <= 1.2': figures.redisGrowth <= 1.2,
    'cpuGrowth <= 1.2': figures.cpuGrowth <= 1.2,
    'proxiesPerShard <= 16': figures.proxiesPerShard <= 16,
    'exactWhileMoving >= 0.99': figures.exactWhileMoving >= 0.99,
    'modelOverReal within a fifth of 1': Object.values(modelOverReal).every((ratio) => Math.abs(ratio - 1) <= 0.2),
  };
  return { figures, targets };
};
