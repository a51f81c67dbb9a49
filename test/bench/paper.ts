import { setTimeout as sleep } from 'node:timers/promises';
import { MOVE_INTERVAL_MS } from '@kiwano/loadgen/models';
import { PrivateRedis } from '@kiwano/registry/testing';
import { RoleFleet } from '../support/role-fleet.ts';
import { processCpuMs } from './live/side.ts';
import { type Benchmark, median, percentile, sum, TICK_MS } from './measure.ts';
import { GATEWAYS, PaperCrowd, PROBES } from './paper-crowd.ts';
import { exactAtTicks, judgeAtEnd } from './paper-judge.ts';

const AVATARS = { action: 22_000, social: 32_000 };

/** A smaller crowd, for profiling. It misses the targets. */
const AT_MOST = Number(process.env.PAPER_AVATARS ?? Infinity);

const WARM_UP_MS = 8000;
const ROUNDS = 3;
const ROUND_MS = 5000;
const SAMPLED_VIEWS = 400;

/** Until nobody lingers. */
const REST_MS = 2500;

function cpuMsByRole(fleet: RoleFleet): Record<string, number> {
  const of = (role) => [role, sum(fleet.running(role).map(({ child }) => processCpuMs(child.pid)))];
  return {
    ...Object.fromEntries(['shard', 'proxy', 'dispatcher', 'allocator'].map(of)),
    redis: processCpuMs(fleet.redis.pid),
    generator: processCpuMs(process.pid),
  };
}

/** Walks, asks for some views on the way, and returns them with the cores that each role took. */
async function round(fleet: RoleFleet, crowd: PaperCrowd, number: number) {
  const every = Math.ceil(crowd.avatars.length / SAMPLED_VIEWS);
  const sampled = [...crowd.avatars.keys()].filter(
    (index) => crowd.carriers[index] && index % every === number % every,
  );
  const [before, fromMs] = [cpuMsByRole(fleet), performance.now()];
  const [views] = await Promise.all([
    sleep(ROUND_MS / 2).then(() => Promise.all(sampled.map((index) => crowd.viewOf(index)))),
    crowd.walkFor(ROUND_MS),
  ]);
  const [after, toMs] = [cpuMsByRole(fleet), performance.now()];
  return { views, fromMs, toMs, cores: mapValues(after, (ms, role) => (ms - before[role]) / (toMs - fromMs)) };
}

const mapValues = (object, change) =>
  Object.fromEntries(Object.entries(object).map(([key, value]) => [key, change(value, key)]));

async function measure(fleet: RoleFleet, crowd: PaperCrowd, intervalMs: number, progress: (line: string) => void) {
  await crowd.join(fleet.url);
  progress('  walking');
  await crowd.walkFor(WARM_UP_MS);
  const rounds = [];
  while (rounds.length < ROUNDS) rounds.push(await round(fleet, crowd, rounds.length));
  await sleep(REST_MS);
  progress('  judging');
  const { exactAtEnd, wrongEntries } = await judgeAtEnd(crowd);
  const hosted = await fleet.hosted();
  const resets = await fleet.running('proxy')[0].metric('kiwano_proxy_resets_total');
  const mishaps = [...crowd.mishaps];
  await crowd.stop();

  const [{ fromMs }, { toMs }] = [rounds[0], rounds.at(-1)];
  const gapP99Ms = (connections) => {
    const gaps = connections.flatMap((connection) => {
      // A silence that lasts to the end counts too.
      const times = [fromMs, ...crowd.arrivals.get(connection).filter((atMs) => atMs > fromMs && atMs < toMs), toMs];
      return times.slice(1).map((atMs, index) => atMs - times[index]);
    });
    return percentile(gaps, 0.99);
  };
  const trails = crowd.log.trails();
  const steps = trails.flat().filter(({ sentMs }) => sentMs >= fromMs && sentMs < toMs);
  const latencies = steps.flatMap(({ sentMs, arrivedMs }) => (arrivedMs ? [arrivedMs - sentMs] : []));
  const avatars = sum(hosted) - PROBES;
  const cores = mapValues(rounds[0].cores, (_, role) => median(rounds.map((one) => one.cores[role])));
  const gaps = { gateways: gapP99Ms(crowd.gateways), probes: gapP99Ms(crowd.probes) };
  return {
    avatars,
    gateways: GATEWAYS,
    hosted,
    updateGapP99Ms: Math.max(gaps.gateways, gaps.probes),
    updateGapP99MsOf: gaps,
    latencyP99Ms: percentile(latencies, 0.99),
    lost: wrongEntries + resets + mishaps.length,
    mishaps: [...new Set(mishaps)],
    pace: (steps.length * intervalMs) / (toMs - fromMs) / crowd.avatars.length,
    exactAtTicks: exactAtTicks(
      crowd,
      trails,
      rounds.flatMap(({ views }) => views),
    ),
    exactAtEnd: wrongEntries === 0 ? exactAtEnd : 0,
    cores,
    // Null for a role that took too little time to measure.
    avatarsPerCore: mapValues(cores, (used) => (used > 0 ? Math.round(avatars / used) : null)),
    microsPerAvatarTick: mapValues(cores, (used) => (1000 * TICK_MS * used) / avatars),
  };
}

async function experiment(name: keyof typeof AVATARS, progress: (line: string) => void) {
  const count = Math.min(AVATARS[name], AT_MOST);
  progress(`${name}: ${count} avatars`);
  const fleet = new RoleFleet(await PrivateRedis.create());
  const crowd = new PaperCrowd(count, MOVE_INTERVAL_MS[name]);
  try {
    return await measure(await fleet.startRoles({ shard: 2 }), crowd, MOVE_INTERVAL_MS[name], progress);
  } finally {
    await crowd.stop();
    await fleet.stop();
  }
}

/** The two experiments of the paper's section 6, on real processes with default settings. */
export const paper: Benchmark = async (progress) => {
  const action = await experiment('action', progress);
  progress(`  ${JSON.stringify(action)}`);
  const social = await experiment('social', progress);
  const both = (holds) => holds(action) && holds(social);
  const targets = {
    'action.avatars >= 22000': action.avatars >= AVATARS.action,
    'action.updateGapP99Ms <= 200': action.updateGapP99Ms <= 200,
    'social.avatars >= 32000': social.avatars >= AVATARS.social,
    'social.lost == 0': social.lost === 0,
    'both shards host avatars': both(({ hosted }) => hosted.every((count) => count > 0)),
    'the generator keeps its pace': both(({ pace }) => pace >= 0.98),
    'exactAtTicks >= 0.99': both((figures) => figures.exactAtTicks >= 0.99),
    'all views are exact at the end': both(({ exactAtEnd }) => exactAtEnd === 1),
  };
  return { figures: { action, social }, targets };
};
