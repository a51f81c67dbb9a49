import { PrivateRedis } from '@kiwano/registry/testing';
import { endOf, logged } from '../battle/workers.ts';
import { RoleFleet } from '../support/role-fleet.ts';
import { type Benchmark, mean, sum } from './measure.ts';

const ACTORS = 190_000;

/** The armies meet at about step 35, and press on. Before the first of these, code is compiled and the trees grow. */
const [WARM_STEPS, STEPS] = [40, 140];

async function fight(progress, workers: number, actors: number, more = []) {
  progress(`${actors} actors on ${workers} workers ${more.join(' ')}`);
  const fleet = new RoleFleet(await (await PrivateRedis.create()).start(), { KIWANO_LOG_LEVEL: 'debug' });
  try {
    const args = [
      '--simulate',
      'battle',
      '--actors',
      actors,
      '--steps',
      STEPS,
      '--step-hz',
      10_000,
      '--min-workers',
      workers,
      ...more,
    ];
    const started = await Promise.all(Array.from({ length: workers }, () => fleet.add('simulator', { args })));
    const [end] = await Promise.all(started.map((worker) => endOf(worker, 300_000)));
    const lines = started.map((worker) => logged(worker, 'stepped').slice(WARM_STEPS - STEPS - 1));
    const steps = lines[0].slice(1).map((_, index) => lines.map((own) => own[index + 1].cpuMs));
    const totals = started.map((_, worker) => sum(steps.map((step) => step[worker])));
    return {
      ...end,
      stepMs: (Date.parse(lines[0].at(-1).time) - Date.parse(lines[0][0].time)) / steps.length,
      cpuUsAnActor: (1000 * mean(steps.map(sum))) / actors,
      stepByStep: mean(steps.map((step) => Math.max(...step) / mean(step))),
      maxOverMean: Math.max(...totals) / mean(totals),
      leaves: sum(lines.map((own) => own.at(-1).leaves)),
    };
  } finally {
    await fleet.stop();
  }
}

/** A Waterloo on real worker processes, as fast as they can step. */
export const battle: Benchmark = async (progress) => {
  const runs = {
    small: await fight(progress, 1, ACTORS / 10),
    one: await fight(progress, 1, ACTORS),
    two: await fight(progress, 2, ACTORS),
    four: await fight(progress, 4, ACTORS),
    eight: await fight(progress, 8, ACTORS),
    grid: await fight(progress, 8, ACTORS, ['--max-leaves', 1]),
  };
  const { small, one, two, four, eight, grid } = runs;
  const figures = {
    actors: one.actors,
    identical: [two, four, eight, grid].every(({ digest }) => digest === one.digest),
    maxOverMean: eight.maxOverMean,
    gridMaxOverMean: grid.maxOverMean,
    stepByStep: eight.stepByStep,
    gridStepByStep: grid.stepByStep,
    speedupOfTwo: one.stepMs / two.stepMs,
    costGrowth: one.cpuUsAnActor / small.cpuUsAnActor,
  };
  const targets = {
    'actors >= 190000': figures.actors >= 190_000,
    identical: figures.identical,
    'maxOverMean <= 1.15': figures.maxOverMean <= 1.15,
    'speedupOfTwo >= 1.6': figures.speedupOfTwo >= 1.6,
    'costGrowth <= 1.5': figures.costGrowth <= 1.5,
  };
  return { figures: { ...figures, runs }, targets };
};
