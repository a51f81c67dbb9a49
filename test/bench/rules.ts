import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { seededRandom } from '@kiwano/loadgen/models';
import { fromSteps } from '@kiwano/protocol';
import WebSocket from 'ws';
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
const CALLS_EACH = 100;
/** Between one caller's calls, on average. */
const PAUSE_MS = 100;

const RULES = fileURLToPath(new URL('rules-game.ts', import.meta.url));

async function round(crowd: GameCrowd) {
  await crowd.walkFor(WARM_UP_MS);
  const costs = await crowd.walkFor(MEASURE_MS);
  await sleep(REST_MS);
  return costs;
}

/** A client that makes one call at a time. */
async function caller(address: string, { x, y }) {
  const socket = new WebSocket(`ws://${address}`);
  let settle = (_message) => {};
  socket.on('message', (data) => {
    const message = JSON.parse(String(data));
    if (message.type !== 'update' && message.type !== 'self') settle(message);
  });
  const request = (message: object) =>
    new Promise<{ result: number }>((resolve, reject) => {
      settle = (reply) => (reply.type === 'error' ? reject(new Error(reply.message)) : resolve(reply));
      socket.send(JSON.stringify(message));
    });
  await new Promise((resolve) => socket.once('open', resolve));
  await request({ type: 'join', x: fromSteps(x) + 0.5, y: fromSteps(y) });
  return { socket, call: (name: string, data: unknown) => request({ type: 'call', name, data, ref: 1 }) };
}

/** Callers stand in the walking crowd, on the first proxy, and shoot at avatars of the second. */
async function measureCalls(crowd: GameCrowd, fleet: RoleFleet) {
  const random = seededRandom(1);
  const { address } = fleet.running('proxy')[0];
  const callers = await Promise.all(crowd.avatars.slice(0, CALLERS).map((beside) => caller(address, beside)));
  const targets = crowd.avatars.filter((_, index) => index % PROXIES === 1);
  const [callMs, askMs] = [[], []];
  let calling = true;
  const walking = crowd.walk(() => !calling);
  await sleep(WARM_UP_MS);
  await Promise.all(
    callers.map(async ({ call }) => {
      for (let count = 0; count < CALLS_EACH; count++) {
        await sleep(2 * PAUSE_MS * random());
        const startMs = performance.now();
        await call('reload', count);
        callMs.push(performance.now() - startMs);
        await sleep(2 * PAUSE_MS * random());
        askMs.push((await call('shoot', targets[Math.floor(random() * targets.length)].id)).result);
      }
    }),
  ).finally(() => (calling = false));
  await walking;
  for (const { socket } of callers) socket.terminate();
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
