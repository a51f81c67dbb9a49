import { setTimeout as sleep } from 'node:timers/promises';
import { memoryOf } from '../support/memory.ts';
import { API_KEY } from '../support/role-fleet.ts';
import { capacity } from './capacity.ts';
import { startBare } from './live/bare-side.ts';
import { startColyseus } from './live/colyseus-side.ts';
import { exactAtEnd, exactAtTicks, latencies } from './live/judge.ts';
import { startKiwano } from './live/kiwano-side.ts';
import { LiveCrowd } from './live/live-crowd.ts';
import { type Benchmark, median, percentile, TICK_MS } from './measure.ts';

const AVATARS = 2000;
const ROUNDS = 3;
const WARM_UP_MS = 3000;
const MEASURE_MS = 6000;

/** Until nobody lingers, so that one side is idle before the other starts. */
const REST_MS = 2000;

const EVERY_NTH_VIEWER = 10;

async function round(crowd: LiveCrowd) {
  await crowd.walkFor(WARM_UP_MS);
  const costs = await crowd.walkFor(MEASURE_MS);
  await sleep(REST_MS);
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
  const samples = latencies(crowd, rounds, EVERY_NTH_VIEWER).map(({ ms }) => ms);
  const of = (read) => median(rounds.map(read));
  return {
    cores: of(({ allCores }) => allCores),
    coresByRole: Object.fromEntries(Object.keys(crowd.side.pids).map((role) => [role, of(({ cores }) => cores[role])])),
    bytesPerAvatarSecond: of(({ bytes }) => bytes) / AVATARS,
    framesPerAvatarSecond: of(({ frames }) => frames) / AVATARS,
    latencyP50Ms: percentile(samples, 0.5),
    latencyP99Ms: percentile(samples, 0.99),
  };
}

async function compare(crowds: LiveCrowd[], progress: (line: string) => void) {
  const join = async (side) => crowds[crowds.push(new LiveCrowd(side, AVATARS)) - 1].join();
  const [kiwano, loop] = [await startKiwano(AVATARS), await startBare()];
  const [proxy] = kiwano.fleet.running('proxy');
  const empty = await memoryOf(proxy);
  const [ours, theirs, bare] = [await join(kiwano), await join(await startColyseus()), await join(loop)];
  progress('warming up');
  for (const crowd of [ours, theirs]) await round(crowd);

  const rounds = [];
  while (rounds.length < ROUNDS) {
    progress(`round ${rounds.length + 1} of ${ROUNDS}`);
    const costs = { ours: await round(ours), theirs: await round(theirs), bare: undefined };
    loop.writeFramesOf(costs.ours.bytes / costs.ours.frames);
    costs.bare = await round(bare);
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
  return {
    cpuRatio: ratio((costs) => costs.ours.allCores / costs.theirs.allCores),
    bytesRatio: ratio((costs) => costs.ours.bytes / costs.theirs.bytes),
    proxyOverBareWrites: ratio((costs) => costs.ours.cores.proxy / costs.bare.allCores),
    proxyBytesPerConnection: (full.retained - empty.retained) / AVATARS,
    proxyRssPerConnection: (full.rss - empty.rss) / AVATARS,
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
}

export const peer: Benchmark = async (progress, options) => {
  if (options.capacity) return capacity(progress, options);
  const crowds: LiveCrowd[] = [];
  const figures = await compare(crowds, progress).finally(() => Promise.all(crowds.map((crowd) => crowd.stop())));
  const { kiwano, colyseus } = figures;
  const targets = {
    'cpuRatio <= 0.5': figures.cpuRatio <= 0.5,
    'bytesRatio <= 0.5': figures.bytesRatio <= 0.5,
    'proxyOverBareWrites <= 1.6': figures.proxyOverBareWrites <= 1.6,
    'proxyBytesPerConnection <= 20000': figures.proxyBytesPerConnection <= 20_000,
    'latencyP99Ms <= 1.5 ticks': kiwano.latencyP99Ms <= 1.5 * TICK_MS,
    'acrossShards.latencyP99Ms <= 1.5 ticks': kiwano.acrossShards.latencyP99Ms <= 1.5 * TICK_MS,
    'both shards host avatars': kiwano.hosted.every((count) => count > 0),
    'exactAtTicks >= 0.99': kiwano.exactAtTicks >= 0.99,
    'all views are exact at the end, on both sides': kiwano.exactAtEnd === 1 && colyseus.exactAtEnd === 1,
  };
  return { figures, targets };
};
