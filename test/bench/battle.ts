import { setTimeout as sleep } from 'node:timers/promises';
import { PrivateRedis } from '@kiwano/registry/testing';
import { endOf, logged } from '../../packages/features/src/actors/test/workers.ts';
import { RoleFleet } from '../support/role-fleet.ts';
import { type Benchmark, mean, sum } from './measure.ts';

const ACTORS = 190_000;

/** The armies meet at about step 35, and press on. Before the first of these, code is compiled and the trees grow. */
const [WARM_STEPS, STEPS] = [40, 140];

const STEPS_A_TURN = 4;

/** A fleet of workers that runs only during its turns. */
async function muster(workers: number, actors: number, ...more) {
  const fleet = new RoleFleet(await (await PrivateRedis.create()).start(), { KIWANO_LOG_LEVEL: 'debug' });
  const run = ['--simulate', 'battle', '--actors', actors, '--steps', STEPS];
  const args = [...run, '--step-hz', 10_000, '--min-workers', workers, ...more];
  const started = await Promise.all(Array.from({ length: workers }, () => fleet.add('simulator', { args })));
  const signal = (name) => started.map(({ child }) => child.kill(name));
  const stepsDone = () => Math.min(...started.map(({ stderr }) => stderr.split('"msg":"stepped"').length - 1));
  let timedMs = 0;
  return {
    async turn(lastStep: number) {
      const startMs = performance.now();
      signal('SIGCONT');
      while (stepsDone() < lastStep) {
        if (performance.now() - startMs > 300_000) throw new Error(`no step: ${started[0].stderr.slice(-2000)}`);
        await sleep(5);
      }
      signal('SIGSTOP');
      if (lastStep > WARM_STEPS) timedMs += performance.now() - startMs;
    },
    async result() {
      signal('SIGCONT');
      const [end] = await Promise.all(started.map((worker) => endOf(worker)));
      const lines = started.map((worker) => logged(worker, 'stepped').slice(WARM_STEPS));
      if (lines[0].length !== STEPS - WARM_STEPS) throw new Error('the workers went back to a checkpoint');
      const steps = lines[0].map((_, index) => lines.map((own) => own[index].cpuMs));
      const totals = started.map((_, worker) => sum(steps.map((step) => step[worker])));
      return {
        ...end,
        stepMs: timedMs / steps.length,
        cpuUsAnActor: (1000 * mean(steps.map(sum))) / actors,
        stepByStep: mean(steps.map((step) => Math.max(...step) / mean(step))),
        busiestMs: mean(steps.map((step) => Math.max(...step))),
        maxOverMean: Math.max(...totals) / mean(totals),
        leaves: sum(lines.map((own) => own.at(-1).leaves)),
      };
    },
    stop: () => fleet.stop(),
  };
}

/** The fleets take turns, so that the machine's moods fall on all. */
async function fight(progress, lineUps: Record<string, [number, number, ...unknown[]]>) {
  progress(Object.keys(lineUps).join(', '));
  const fleets = [];
  try {
    for (const lineUp of Object.values(lineUps)) {
      fleets.push(await muster(...lineUp));
      await fleets.at(-1).turn(WARM_STEPS);
    }
    const stride = fleets.length > 1 ? STEPS_A_TURN : STEPS - WARM_STEPS;
    for (let step = WARM_STEPS + stride; step <= STEPS; step += stride)
      for (const fleet of fleets) await fleet.turn(step);
    const results = await Promise.all(fleets.map((fleet) => fleet.result()));
    return Object.fromEntries(Object.keys(lineUps).map((name, index) => [name, results[index]]));
  } finally {
    for (const fleet of fleets) await fleet.stop();
  }
}

/** A Waterloo on real worker processes, as fast as they can step. */
export const battle: Benchmark = async (progress) => {
  const runs = {
    ...(await fight(progress, { small: [1, ACTORS / 10], one: [1, ACTORS], two: [2, ACTORS] })),
    ...(await fight(progress, { four: [4, ACTORS] })),
    ...(await fight(progress, { eight: [8, ACTORS], grid: [8, ACTORS, '--max-leaves', 1] })),
  };
  const { small, one, two, four, eight, grid } = runs;
  const figures = {
    actors: one.actors,
    identical: [two, four, eight, grid].every(({ digest }) => digest === one.digest),
    maxOverMean: eight.maxOverMean,
    gridMaxOverMean: grid.maxOverMean,
    stepByStep: eight.stepByStep,
    gridStepByStep: grid.stepByStep,
    // Above 1, the fixed grid is faster. With fewer cores than workers, balance gains nothing, and its leaves cost time.
    gridSpeedup: eight.stepMs / grid.stepMs,
    // The same if each worker had a core, so that a step waited only for the busiest.
    gridSpeedupOnEightCores: eight.busiestMs / grid.busiestMs,
    speedupOfTwo: one.stepMs / two.stepMs,
    costGrowth: one.cpuUsAnActor / small.cpuUsAnActor,
  };
  const targets = {
    'actors >= 190000': figures.actors >= 190_000,
    identical: figures.identical,
    'maxOverMean <= 1.15': figures.maxOverMean <= 1.15,
    'stepByStep <= 1.15': figures.stepByStep <= 1.15,
    'speedupOfTwo >= 1.6': figures.speedupOfTwo >= 1.6,
    'costGrowth <= 1.5': figures.costGrowth <= 1.5,
  };
  return { figures: { ...figures, runs }, targets };
};
