import { setTimeout as sleep } from 'node:timers/promises';
import { memoryOf } from '../support/memory.ts';
import { API_KEY } from '../support/role-fleet.ts';
import { capacity } from './capacity.ts';
import { idleCores } from './idle.ts';
import { startBare } from './live/bare-side.ts';
import { startColyseus } from './live/colyseus-side.ts';
import { GameCrowd } from './live/game-crowd.ts';
import { exactAtEnd, exactAtTicks, latencies, skippedTicks } from './live/judge.ts';
import { startKiwano } from './live/kiwano-side.ts';
import { LiveCrowd } from './live/live-crowd.ts';
import { type Benchmark, mean, median, percentile, TICK_MS } from './measure.ts';

/** Each at a size at which both servers keep their rate on two cores. Costs at unequal rates say nothing. */
const CROWDS = { action: { Crowd: LiveCrowd, avatars: 1000 }, game: { Crowd: GameCrowd, avatars: 500 } };

/** A server keeps its rate if it skips no more of its ticks. A timer that drifts loses one or two in a hundred. */
const MAX_SKIPPED = 0.05;

const ROUNDS = 3;

/** Code that runs ten times a second is still being compiled after 20 s, which a server that runs for hours is not. */
const COMPILE_MS = 30_000;
const WARM_UP_MS = 1200;
const MEASURE_MS = 4000;

/** Until nobody lingers, so that one side is idle before the other starts. */
const REST_MS = 2000;

const EVERY_NTH_VIEWER = 10;

async function round(crowd: LiveCrowd, forMs = MEASURE_MS, restMs = REST_MS) {
  await crowd.walkFor(WARM_UP_MS);
  const costs = await crowd.walkFor(forMs);
  await sleep(restMs);
  return costs;
}

/** Each avatar's shard. About one in a hundred changes shards in a round. */
async function hostsOf(url: string, { avatars }: LiveCrowd) {
  const hosts: string[] = [];
  for (const { id } of avatars) {
    const reply = await fetch(`${url}/v1/avatar?id=${id}`, { headers: { authorization: `Bearer ${API_KEY}` } });
    hosts.push((await reply.json()).shard);
  }
  return hosts;
}

/** Of moves whose mover and viewer were on different shards at the end of the last round. */
function acrossShards(crowd: LiveCrowd, lastRound, hosts: string[]) {
  const samples = latencies(crowd, [lastRound], 1).filter(({ viewer, mover }) => hosts[viewer] !== hosts[mover]);
  return {
    samples: samples.length,
    latencyP99Ms: percentile(
      samples.map(({ ms }) => ms),
      0.99,
    ),
  };
}

function summarize(crowd: LiveCrowd, rounds) {
  const moves = latencies(crowd, rounds, EVERY_NTH_VIEWER);
  const samples = moves.map(({ ms }) => ms);
  const of = (read) => median(rounds.map(read));
  return {
    cores: of(({ allCores }) => allCores),
    coresByRole: Object.fromEntries(Object.keys(crowd.side.pids).map((role) => [role, of(({ cores }) => cores[role])])),
    bytesPerAvatarSecond: of(({ bytes }) => bytes) / crowd.avatars.length,
    framesPerAvatarSecond: of(({ frames }) => frames) / crowd.avatars.length,
    pace: of(({ pace }) => pace),
    skippedTicks: skippedTicks(crowd, rounds, EVERY_NTH_VIEWER),
    movesNeverShown: mean(moves.map(({ showed }) => +!showed)),
    latencyP50Ms: percentile(samples, 0.5),
    latencyP99Ms: percentile(samples, 0.99),
  };
}

async function compare({ Crowd, avatars }, crowds: LiveCrowd[], progress: (line: string) => void) {
  const join = async (side) => crowds[crowds.push(new Crowd(side, avatars)) - 1].join();
  const [kiwano, loop] = [await startKiwano(avatars), await startBare()];
  const [proxy] = kiwano.fleet.running('proxy');
  const empty = await memoryOf(proxy);
  const [ours, theirs, bare] = [await join(kiwano), await join(await startColyseus()), await join(loop)];
  progress('warming up');
  await Promise.all([ours, theirs].map((crowd) => round(crowd, COMPILE_MS)));

  const rounds = [];
  while (rounds.length < ROUNDS) {
    progress(`round ${rounds.length + 1} of ${ROUNDS}`);
    const costs = { ours: await round(ours), theirs: await round(theirs), bare: undefined };
    loop.writeFramesOf(costs.ours.bytes / costs.ours.frames);
    costs.bare = await round(bare, MEASURE_MS, 0);
    loop.writeFramesOf(0);
    rounds.push(costs);
  }
  const full = await memoryOf(proxy);
  const hosted = await kiwano.fleet.hosted();
  const hosts = await hostsOf(kiwano.fleet.url, ours);
  for (const { side } of crowds) await side.stop();

  progress('reading the tapes');
  const spans = rounds.map((costs) => costs.ours);
  const ratio = (read) => median(rounds.map(read));
  const figures = {
    avatars,
    cpuRatio: ratio((costs) => costs.ours.allCores / costs.theirs.allCores),
    bytesRatio: ratio((costs) => costs.ours.bytes / costs.theirs.bytes),
    proxyOverBareWrites: ratio((costs) => costs.ours.cores.proxy / costs.bare.allCores),
    proxyBytesPerConnection: (full.retained - empty.retained) / avatars,
    proxyRssPerConnection: (full.rss - empty.rss) / avatars,
    kiwano: {
      ...summarize(ours, spans),
      hosted,
      acrossShards: acrossShards(ours, spans.at(-1), hosts),
      exactAtTicks: exactAtTicks(ours, spans),
      exactAtEnd: exactAtEnd(ours, ours.avatars),
    },
    colyseus: {
      ...summarize(
        theirs,
        rounds.map((costs) => costs.theirs),
      ),
      exactAtEnd: exactAtEnd(theirs, theirs.avatars, EVERY_NTH_VIEWER),
    },
    bareCores: ratio((costs) => costs.bare.allCores),
  };
  const keepsRate = ({ skippedTicks, pace }) => skippedTicks <= MAX_SKIPPED && pace >= 0.98;
  return { equalRates: keepsRate(figures.kiwano) && keepsRate(figures.colyseus), ...figures };
}

async function measureIdle() {
  const side = await startKiwano(CROWDS.action.avatars);
  return idleCores(side.pids).finally(side.stop);
}

export const peer: Benchmark = async (progress, options) => {
  if (options.capacity) return capacity(progress, options);
  const results: Record<string, Awaited<ReturnType<typeof compare>>> = {};
  for (const [name, { Crowd, avatars }] of Object.entries(CROWDS)) {
    if (options.crowd && options.crowd !== name) continue;
    progress(`the ${name} crowd`);
    const crowds: LiveCrowd[] = [];
    results[name] = await compare({ Crowd, avatars: Number(options.avatars ?? avatars) }, crowds, progress).finally(
      () => Promise.all(crowds.map((crowd) => crowd.stop())),
    );
  }
  progress('idle roles');
  const { redis, ...idle } = await measureIdle();

  const all = Object.values(results);
  const worst = (read: (result: (typeof all)[number]) => number) => Math.max(...all.map(read));
  const figures = {
    equalRates: all.every(({ equalRates }) => equalRates),
    cpuRatio: worst(({ cpuRatio }) => cpuRatio),
    bytesRatio: worst(({ bytesRatio }) => bytesRatio),
    proxyOverBareWrites: worst(({ proxyOverBareWrites }) => proxyOverBareWrites),
    latencyP99Ms: worst(({ kiwano }) => kiwano.latencyP99Ms),
    idleCores: idle,
    idleRedisCores: redis,
    ...results,
  };
  const targets = {
    equalRates: figures.equalRates,
    'cpuRatio <= 0.6': figures.cpuRatio <= 0.6,
    'bytesRatio <= 0.45': figures.bytesRatio <= 0.45,
    'proxyOverBareWrites <= 1.25': figures.proxyOverBareWrites <= 1.25,
    'proxyBytesPerConnection <= 20000': worst(({ proxyBytesPerConnection }) => proxyBytesPerConnection) <= 20_000,
    'latencyP99Ms <= 1.5 ticks': figures.latencyP99Ms <= 1.5 * TICK_MS,
    'acrossShards.latencyP99Ms <= 1.5 ticks': worst(({ kiwano }) => kiwano.acrossShards.latencyP99Ms) <= 1.5 * TICK_MS,
    'an idle role takes under 0.5% of a core': Object.values(idle).every((cores) => cores < 0.005),
    'both shards host avatars': all.every(({ kiwano }) => kiwano.hosted.every((count) => count > 0)),
    'exactAtTicks >= 0.99': all.every(({ kiwano }) => kiwano.exactAtTicks >= 0.99),
    'all views are exact at the end, on both sides': all.every(
      ({ kiwano, colyseus }) => kiwano.exactAtEnd === 1 && colyseus.exactAtEnd === 1,
    ),
  };
  return { figures, targets };
};
