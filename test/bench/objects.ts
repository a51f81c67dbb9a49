import { setTimeout as sleep } from 'node:timers/promises';
import { PrivateRedis } from '@kiwano/registry/testing';
import { RedisObjectStore } from '../../packages/features/src/objects/store/redis-object-store.ts';
import { Tiling } from '../../packages/features/src/objects/tiling.ts';
import { Dice } from '../fault-sim/dice.ts';
import { type Role, RoleFleet, until } from '../support/role-fleet.ts';
import { type Benchmark, mean, median, percentile, sum } from './measure.ts';
import { Game, RANGE } from './objects-game.ts';

/** Between an avatar's moves. On many shards, 5,000 action avatars fill two cores before there is any object. */
const [SOCIAL_MS, ACTION_MS] = [4000, 500];

const AVATARS_A_SHARD = 500;
/** Each process compiles its code anew, on the same two cores. */
const WARM_UP_MS = 35_000;
const MEASURE_MS = 20_000;

const STILL_OBJECTS = 1_000_000;
const STILL_CROWD = 2500;
/** Objects a square unit, which puts some 60 in a view. */
const STILL_DENSITY = 0.8;

const VARIABLES = { KIWANO_OBJECT_RANGE: String(RANGE), KIWANO_LOG_LEVEL: 'error' };

const total = async (fleet: RoleFleet, role: Role, name: string) =>
  sum(await Promise.all(fleet.running(role).map((process) => process.metric(name))));

async function playAt(avatars: number, progress) {
  const shards = avatars / AVATARS_A_SHARD;
  const redis = await PrivateRedis.create('--appendonly', 'yes', '--appendfsync', 'always');
  const fleet = new RoleFleet(redis, { ...VARIABLES, KIWANO_SPLIT_AT: String(0.9 * AVATARS_A_SHARD) });
  let game: Game;
  try {
    await fleet.startRoles({ shard: shards, proxy: 2 });
    game = await new Game(fleet.url, avatars, SOCIAL_MS).start();
    await until(async () => (await fleet.hosted()).includes(0) && 'a shard is idle', 120_000);
    await game.furnish();
    progress(`${avatars} avatars play on ${shards} shards`);
    await game.play(WARM_UP_MS);
    for (const list of [...Object.values(game.latencies), game.failures]) list.length = 0;
    const counts = () =>
      Promise.all([
        ...['messages', 'changes'].map((name) => total(fleet, 'shard', `kiwano_shard_object_${name}_total`)),
        ...(['shard', 'proxy'] as const).map((role) => total(fleet, role, 'process_cpu_seconds_total')),
        sum(Object.values(process.cpuUsage())) / 1e6,
      ]);
    const [before, startMs] = [await counts(), performance.now()];
    await game.play(MEASURE_MS);
    const rates = (await counts()).map(
      (count, index) => (1000 * (count - before[index])) / (performance.now() - startMs),
    );
    const [messages, changes] = rates;
    const cores = { shards: rates[2], proxies: rates[3], clients: rates[4] };
    const by = (read) => Object.fromEntries(Object.entries(game.latencies).map(([name, ms]) => [name, read(ms)]));
    return {
      measures: { ...by(mean), messagesACoordinator: messages / shards },
      p95Ms: by((ms) => percentile(ms, 0.95)),
      samples: game.latencies.join.length,
      writesASecond: changes,
      failures: game.failures.length,
      failedWith: [...new Set(game.failures)],
      cores,
    };
  } finally {
    await game?.stop();
    await fleet.stop();
  }
}

function* stillObjects() {
  const [dice, tiling] = [new Dice(1), new Tiling('plane', 1)];
  const half = 50 * Math.sqrt(STILL_OBJECTS / STILL_DENSITY);
  const state = Buffer.from('{"kind":"tree"}');
  for (let at = 0; at < STILL_OBJECTS; at += 1000)
    yield Array.from({ length: 1000 }, (_, index) => {
      const [x, y] = [Math.round(dice.between(-half, half)), Math.round(dice.between(-half, half))];
      return {
        id: `tree ${at + index}`,
        x,
        y,
        state,
        version: 0,
        spot: tiling.spotOf(x, y),
        readOnly: true,
        expiresAt: 0,
      };
    });
}

/** Two fleets side by side, so that the machine's moods fall on both. */
async function besideStillObjects(progress) {
  const fleets = [
    new RoleFleet(await PrivateRedis.create(), VARIABLES),
    new RoleFleet(await PrivateRedis.create(), VARIABLES),
  ];
  const games = [];
  try {
    for (const fleet of fleets) await fleet.startRoles();
    progress('importing a million objects');
    const store = new RedisObjectStore({ url: fleets[1].redis.url, world: 'default', geometry: 'plane', log: console });
    await until(() => !store.link.connected && 'Redis does not answer');
    await store.import(stillObjects(), true);
    await store.close();
    for (const fleet of fleets) games.push(await new Game(fleet.url, STILL_CROWD, ACTION_MS).start());
    await sleep(8000);
    const sources: [Role, string][] = [
      ['shard', 'kiwano_shard_tick_seconds_sum'],
      ['shard', 'process_cpu_seconds_total'],
      ['proxy', 'process_cpu_seconds_total'],
    ];
    const read = () =>
      Promise.all(fleets.map((fleet) => Promise.all(sources.map((source) => total(fleet, ...source)))));
    const rounds = [];
    for (let before = await read(); rounds.length < 7; ) {
      await sleep(3000);
      const now = await read();
      rounds.push(sources.map((_, at) => (now[1][at] - before[1][at]) / (now[0][at] - before[0][at])));
      before = now;
    }
    const [tick, shardCpu, proxyCpu] = sources.map((_, at) => median(rounds.map((round) => round[at])));
    const loaded = await total(fleets[1], 'shard', 'kiwano_shard_objects');
    return { tick, shardCpu, proxyCpu, loaded, seenByAGateway: games[1].gateways[0].objects.size };
  } finally {
    for (const stoppable of [...games, ...fleets]) await stoppable.stop();
  }
}

/** The measures of the paper on Voronoi coordinators, in a small world and in one ten times as large. */
export const objects: Benchmark = async (progress) => {
  const [small, large] = [await playAt(500, progress), await playAt(5000, progress)];
  const growth = Object.fromEntries(
    Object.keys(small.measures).map((name) => [name, large.measures[name] / small.measures[name]]),
  );
  const still = await besideStillObjects(progress);
  const targets = {
    ...Object.fromEntries(Object.entries(growth).map(([name, ratio]) => [`growth.${name} <= 1.5`, ratio <= 1.5])),
    'no write fails': small.failures + large.failures === 0,
    'still.tick <= 1.1': still.tick <= 1.1 && still.seenByAGateway > 0,
  };
  return { figures: { growth, small, large, still }, targets };
};
