import { mean, median, TICK_MS } from '../measure.ts';
import { FleetModel } from './model.ts';

const AVATARS_A_SHARD = 11_000;
const AVATARS_A_PROXY = 2500;

/** A round has one survey and two rounds of balancing. */
const ROUND_MS = 1000;
const ROUNDS = 3;
const CHECKED_TICKS = 2;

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

const figures = await measureSizes(Number(process.argv[2]), console.error);
process.send(figures, () => process.exit());
