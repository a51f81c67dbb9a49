import { setTimeout as sleep } from 'node:timers/promises';
import { MOVE_INTERVAL_MS } from '@kiwano/loadgen/models';
import { PrivateRedis } from '@kiwano/registry/testing';
import Delaunator from 'delaunator';
import { cpuMs } from '../support/lockstep.ts';
import { RoleFleet } from '../support/role-fleet.ts';
import { processCpuMs } from './live/side.ts';
import { type Benchmark, median, percentile, sum, TICK_MS } from './measure.ts';
import { GATEWAYS, PaperCrowd, PROBES } from './paper-crowd.ts';
import { exactAtTicks, judgeAtEnd } from './paper-judge.ts';

const AVATARS = { action: 22_000, social: 32_000 };

const MAX_GAP_MS = 200;

/** The search for the largest action crowd starts here, and has so many trials. */
const [AIM, TRIALS] = [40_000, 3];

/** For its costs, a fleet must be past compiling and its first full collections. A trial is harder without that. */
const [WARM_UP_MS, SHORT_WARM_UP_MS] = [25_000, 6000];
const ROUNDS = 3;
const ROUND_MS = 4000;
const SAMPLED_VIEWS = 400;

/** Until nobody lingers. */
const REST_MS = 2500;

/** Times of the stock triangulation of the crowd, taken while the fleet is at rest. */
function triangulationsMs({ avatars }: PaperCrowd) {
  const bare = new Delaunator(Float64Array.from(avatars.flatMap(({ x, y }) => [x, y])));
  const timesMs = Array.from({ length: 15 }, () => {
    const startMs = cpuMs();
    bare.update();
    return cpuMs() - startMs;
  });
  // The first ones compile it.
  return timesMs.slice(5);
}

/** How many ticks each shard is behind one that runs all of them, give or take a constant. */
const ticksBehind = (fleet: RoleFleet) =>
  Promise.all(
    fleet.running('shard').map(async (shard) => {
      const ticks = await shard.metric('kiwano_shard_tick_seconds_count');
      return performance.now() / TICK_MS - ticks;
    }),
  );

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

/** Warms up, and then walks the rounds. */
async function walk(fleet: RoleFleet, crowd: PaperCrowd, warmUpMs: number) {
  await crowd.walkFor(warmUpMs);
  const behindBefore = ticksBehind(fleet);
  const rounds = [];
  while (rounds.length < ROUNDS) rounds.push(await round(fleet, crowd, rounds.length));
  const [before, after] = [await behindBefore, await ticksBehind(fleet)];
  const [{ fromMs }, { toMs }] = [rounds[0], rounds.at(-1)];
  const gapP99Ms = (connections) => {
    const gaps = connections.flatMap((connection) => {
      // A silence that lasts to the end counts too.
      const times = [fromMs, ...crowd.arrivals.get(connection).filter((atMs) => atMs > fromMs && atMs < toMs), toMs];
      return times.slice(1).map((atMs, index) => atMs - times[index]);
    });
    return percentile(gaps, 0.99);
  };
  const gaps = { gateways: gapP99Ms(crowd.gateways), probes: gapP99Ms(crowd.probes) };
  const skipped = Math.max(0, ...after.map((behind, shard) => behind - before[shard]));
  return {
    rounds,
    fromMs,
    toMs,
    gaps,
    updateGapP99Ms: Math.max(gaps.gateways, gaps.probes),
    skippedTicks: (skipped * TICK_MS) / (toMs - fromMs),
  };
}

async function measure(fleet: RoleFleet, crowd: PaperCrowd, intervalMs: number) {
  const bareMs = triangulationsMs(crowd);
  const { rounds, fromMs, toMs, gaps, updateGapP99Ms, skippedTicks } = await walk(fleet, crowd, WARM_UP_MS);
  await sleep(REST_MS);
  const triangulationMs = median([...bareMs, ...triangulationsMs(crowd)]);
  const { exactAtEnd, wrongEntries } = await judgeAtEnd(crowd);
  const hosted = await fleet.hosted();
  const resets = await fleet.running('proxy')[0].metric('kiwano_proxy_resets_total');
  const mishaps = [...crowd.mishaps];
  await crowd.stop();

  const trails = crowd.log.trails();
  const steps = trails.flat().filter(({ sentMs }) => sentMs >= fromMs && sentMs < toMs);
  // A move that never showed arrives with the next one that did. The few whom no noting gateway sees have none.
  const latencies = trails.flatMap((trail) =>
    trail.flatMap(({ sentMs }, at) => {
      const shown = sentMs >= fromMs && sentMs < toMs && trail.find(({ arrivedMs }, later) => later >= at && arrivedMs);
      return shown ? [shown.arrivedMs - sentMs] : [];
    }),
  );
  const avatars = sum(hosted) - PROBES;
  const cores = mapValues(rounds[0].cores, (_, role) => median(rounds.map((one) => one.cores[role])));
  // Of the ticks that ran, or a shard would gain by skipping some.
  const msPerTick = (used: number) => (used * TICK_MS) / (1 - skippedTicks);
  const serverMs = msPerTick(median(rounds.map(({ cores: { generator, ...server } }) => sum(Object.values(server)))));
  return {
    avatars,
    gateways: GATEWAYS,
    hosted,
    serverOverTriangulation: serverMs / triangulationMs,
    serverMs,
    triangulationMs,
    skippedTicks,
    updateGapP99Ms,
    updateGapP99MsOf: gaps,
    latencyP99Ms: percentile(latencies, 0.99),
    movesNeverShown: steps.filter(({ arrivedMs }) => !arrivedMs).length / steps.length,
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
    microsPerAvatarTick: mapValues(cores, (used) => (1000 * msPerTick(used)) / avatars),
  };
}

async function experiment<Result>(
  name: keyof typeof AVATARS,
  count: number,
  run: (fleet: RoleFleet, crowd: PaperCrowd, intervalMs: number) => Promise<Result>,
) {
  const fleet = new RoleFleet(await PrivateRedis.create());
  const crowd = new PaperCrowd(count, MOVE_INTERVAL_MS[name]);
  try {
    await crowd.join((await fleet.startRoles({ shard: 2 })).url);
    return await run(fleet, crowd, MOVE_INTERVAL_MS[name]);
  } finally {
    await crowd.stop();
    await fleet.stop();
  }
}

async function trial(fleet: RoleFleet, crowd: PaperCrowd, intervalMs: number) {
  const { fromMs, toMs, updateGapP99Ms, skippedTicks } = await walk(fleet, crowd, SHORT_WARM_UP_MS);
  const pace = (crowd.log.countSent(fromMs, toMs) * intervalMs) / (toMs - fromMs) / crowd.avatars.length;
  return { updateGapP99Ms, skippedTicks, pace, lost: crowd.mishaps.length };
}

const keepsGap = ({ updateGapP99Ms, pace, lost }) => updateGapP99Ms <= MAX_GAP_MS && pace >= 0.98 && lost === 0;

/** The largest action crowd that kept its gap. `held` is one that is known to. */
async function largestAction(held: number, aim: number, progress: (line: string) => void) {
  const trials = [];
  for (let avatars = aim, failed = Infinity; trials.length < TRIALS; ) {
    const result = await experiment('action', avatars, trial).catch(({ message }) => ({ failure: message }));
    progress(`action: ${avatars} avatars, ${JSON.stringify(result)}`);
    trials.push({ avatars, ...result });
    if ('pace' in result && keepsGap(result)) held = avatars;
    else failed = avatars;
    avatars = Math.round(failed === Infinity ? 1.2 * held : (held + failed) / 2);
  }
  return { largestAction: held, trials };
}

/** The two experiments of the paper's section 6, on real processes with default settings. */
export const paper: Benchmark = async (progress, options) => {
  const capped = (count: number) => Math.min(count, Number(options.avatars ?? Infinity));
  const run = (name: keyof typeof AVATARS) => {
    progress(`${name}: ${capped(AVATARS[name])} avatars`);
    return experiment(name, capped(AVATARS[name]), measure);
  };
  if (options.crowd === 'action' || options.crowd === 'social')
    return { figures: { [options.crowd]: await run(options.crowd) }, targets: {} };
  const [action, social] = [await run('action'), await run('social')];
  const search = await largestAction(keepsGap(action) ? action.avatars : 0, capped(AIM), progress);
  const both = (holds) => holds(action) && holds(social);
  const targets = {
    'action.avatars >= 22000': action.avatars >= AVATARS.action,
    'action.updateGapP99Ms <= 200': action.updateGapP99Ms <= MAX_GAP_MS,
    'action.serverOverTriangulation <= 4.5': action.serverOverTriangulation <= 4.5,
    'largestAction >= 40000': search.largestAction >= AIM,
    'social.avatars >= 32000': social.avatars >= AVATARS.social,
    'social.lost == 0': social.lost === 0,
    'both shards host avatars': both(({ hosted }) => hosted.every((count) => count > 0)),
    'the generator keeps its pace': both(({ pace }) => pace >= 0.98),
    'exactAtTicks >= 0.99': both((figures) => figures.exactAtTicks >= 0.99),
    'all views are exact at the end': both(({ exactAtEnd }) => exactAtEnd === 1),
  };
  return { figures: { action, social, ...search }, targets };
};
