import { FleetModel, type Size } from './fleet/model.ts';
import { countOnRealProcesses } from './fleet/real.ts';
import { type Benchmark, mean, median, TICK_MS } from './measure.ts';

const AVATARS_A_SHARD = 11_000;
const AVATARS_A_PROXY = 2500;

/** A round has one survey and two rounds of balancing. */
const ROUND_MS = 1000;
const ROUNDS = 3;
const CHECKED_TICKS = 2;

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

async function measureSizes(largest: number, progress: (line: string) => void) {
  const models: FleetModel[] = [];
  for (const avatars of [largest / 100, largest / 10, largest]) {
    const [shards, proxies] = [AVATARS_A_SHARD, AVATARS_A_PROXY].map((each) => Math.ceil(avatars / each));
    models.push(new FleetModel({ avatars, shards, proxies }));
    progress(`starting ${avatars} avatars`);
    await models.at(-1).start();
  }
  const rounds = models.map(() => []);
  for (let round = 1; round <= ROUNDS; round++) {
    progress(`round ${round} of ${ROUNDS}`);
    for (const [index, model] of models.entries()) rounds[index].push(await model.measure(ROUND_MS));
  }

  progress('comparing with the global triangulation');
  const sizes = [];
  for (const [index, model] of models.entries()) {
    const shares = [];
    for (let tick = 0; tick < CHECKED_TICKS; tick++) {
      await model.run(TICK_MS);
      shares.push(model.exactShare());
    }
    // Counts are of all rounds, as some messages come only every few seconds.
    const over = (name: string) => (name === 'microseconds' ? median : mean)(rounds[index].map((costs) => costs[name]));
    const perAvatarSecond = Object.fromEntries(Object.keys(rounds[index][0]).map((name) => [name, over(name)]));
    sizes.push({ ...model.size, ...model.shape(), exactWhileMoving: mean(shares), perAvatarSecond });
  }
  const cpuGrowth = median(rounds[2].map(({ microseconds }, round) => microseconds / rounds[1][round].microseconds));
  return { sizes, cpuGrowth };
}

export const fleet: Benchmark = async (progress, options) => {
  const largest = Number(options.avatars ?? 1_000_000);
  const { sizes, cpuGrowth } = await measureSizes(largest, progress);
  for (const size of sizes) progress(JSON.stringify({ ...size, cpuGrowth }));
  globalThis.gc?.();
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
