import { fork } from 'node:child_process';
import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import type { RoleFleet } from '../support/role-fleet.ts';
import { GameCrowd } from './live/game-crowd.ts';
import { startKiwano } from './live/kiwano-side.ts';
import { type Benchmark, median, percentile, sum, TICK_MS } from './measure.ts';
import { measureVisits } from './rules-visits.ts';
import { measureWorldStart } from './world-start.ts';

const AVATARS = 1000;
const PROXIES = 2;
const ROUNDS = 5;
const WARM_UP_MS = 2000;
const MEASURE_MS = 5000;
/** Until nobody lingers, so that one fleet is idle before the other starts. */
const REST_MS = 2000;
const CALLERS = 10;

const RULES = fileURLToPath(new URL('rules-game.ts', import.meta.url));

async function round(crowd: GameCrowd) {
  await crowd.walkFor(WARM_UP_MS);
  const costs = await crowd.walkFor(MEASURE_MS);
  await sleep(REST_MS);
  return costs;
}

/** Callers stand in the walking crowd, on the first proxy, and shoot at avatars of the second. */
async function measureCalls(crowd: GameCrowd, fleet: RoleFleet) {
  const callers = fork(new URL('rules-callers.ts', import.meta.url), { execArgv: ['--import', 'tsx'] });
  const failed = once(callers, 'close').then(([code]) => Promise.reject(new Error(`the callers ended with ${code}`)));
  const next = () => Promise.race([once(callers, 'message'), failed]);
  await next();
  callers.send({
    address: fleet.running('proxy')[0].address,
    places: crowd.avatars.slice(0, CALLERS),
    targets: crowd.avatars.filter((_, index) => index % PROXIES === 1).map(({ id }) => id),
  });
  let calling = true;
  const walking = crowd.walk(() => !calling);
  const [{ callMs, askMs }] = await next().finally(() => (calling = false));
  await walking;
  return {
    callP50Ms: median(callMs),
    callP99Ms: percentile(callMs, 0.99),
    askP50Ms: median(askMs),
    askP99Ms: percentile(askMs, 0.99),
  };
}

async function compare(crowds: GameCrowd[], progress: (line: string) => void) {
  const join = (side) => crowds[crowds.push(new GameCrowd(side, AVATARS)) - 1].join();
  const side = await startKiwano(AVATARS, PROXIES, { KIWANO_RULES: RULES });
  const [ruled, plain] = [await join(side), await join(await startKiwano(AVATARS, PROXIES))];
  progress('warming up');
  for (const crowd of crowds) await round(crowd);
  const rounds = [];
  while (rounds.length < ROUNDS) {
    progress(`round ${rounds.length + 1} of ${ROUNDS}`);
    rounds.push({ ruled: await round(ruled), plain: await round(plain) });
  }
  const dropped = crowds.flatMap(({ sockets }) => sockets).filter(({ closed }) => closed).length;
  await plain.stop();
  const total = async (name: string) =>
    sum(await Promise.all(side.fleet.running('proxy').map((proxy) => proxy.metric(name, 'hook="move"'))));
  const checkedShare =
    (await total('kiwano_rules_hook_seconds_count')) / sum(ruled.trails.map(({ length }) => length / 3));
  const refused = (await total('kiwano_rules_refusals_total')) + (await total('kiwano_rules_failures_total'));

  progress('calls and asks');
  const of = (read) => median(rounds.map(read));
  const summary = (name: string) => ({
    cores: of((costs) => costs[name].allCores),
    proxyCores: of((costs) => costs[name].cores.proxy),
    updatesPerAvatarSecond: of((costs) => costs[name].frames) / AVATARS,
    pace: of((costs) => costs[name].pace),
  });
  return {
    rulesOverNone: of((costs) => costs.ruled.allCores / costs.plain.allCores),
    ...(await measureCalls(ruled, side.fleet)),
    checkedShare,
    refused,
    dropped,
    withRules: summary('ruled'),
    without: summary('plain'),
  };
}

export const rules: Benchmark = async (progress) => {
  const crowds: GameCrowd[] = [];
  const game = await compare(crowds, progress).finally(() => Promise.all(crowds.map((crowd) => crowd.stop())));
  progress('100,000 visits');
  const figures = { ...game, ...(await measureVisits()), ...(await measureWorldStart()) };
  const targets = {
    'rulesOverNone <= 1.1': figures.rulesOverNone <= 1.1,
    'callP99Ms <= 0.5 ticks': figures.callP99Ms <= TICK_MS / 2,
    'askP99Ms <= 1 tick': figures.askP99Ms <= TICK_MS,
    'eventsLost = 0': figures.eventsLost === 0,
    'each visit has one join and then one leave': figures.irregularVisits === 0,
    'firstStartMs <= 1000': figures.firstStartMs <= 1000,
    'nobody was dropped': figures.dropped === 0,
    'the rules checked every move, and refused none': figures.checkedShare === 1 && figures.refused === 0,
  };
  return { figures, targets };
};
