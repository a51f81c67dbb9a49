import { setTimeout as sleep } from 'node:timers/promises';
import { connect } from '@kiwano/client';
import { createCrowd, MOVE_INTERVAL_MS, MoveSchedule, seededRandom } from '@kiwano/loadgen/models';
import { PrivateRedis } from '@kiwano/registry/testing';
import { Redis } from 'ioredis';
import { RoleFleet } from '../../support/role-fleet.ts';
import { sum, TICK_MS } from '../measure.ts';
import { STAY_MS } from './clients.ts';
import type { Size } from './model.ts';

const STEP_MS = 10;

/** The model's crowd on real processes, with the SDK. Returns the counts that the model has too, each an avatar a second. */
export async function countOnRealProcesses(
  { avatars, shards, proxies, linkAllUpTo }: Size,
  restMs: number,
  forMs: number,
) {
  const variables = {
    KIWANO_SPLIT_AT: String(Math.floor(avatars / shards)),
    KIWANO_LINK_ALL_UP_TO: String(linkAllUpTo),
  };
  const fleet = new RoleFleet(await PrivateRedis.create(), variables);
  await fleet.startRoles({ shard: shards, proxy: proxies, allocator: 2 });
  const redis = new Redis(fleet.redis.url);
  const crowd = createCrowd({ model: 'power-law', count: avatars, seed: 1 });
  const schedule = new MoveSchedule({ count: avatars, intervalMs: MOVE_INTERVAL_MS.action, seed: 1 });
  const random = seededRandom(2);
  const players = [];
  const positionOf = (index: number) => ({ x: crowd.x[index], y: crowd.y[index] });
  const join = async (index: number) => (players[index] = await connect(fleet.url, positionOf(index)));
  const rejoin = async (index: number) => {
    const leaver = players[index];
    players[index] = undefined;
    if (leaver) await leaver.leave().then(() => join(index));
  };
  const originMs = performance.now();
  let walkedMs = 0;
  const walking = setInterval(() => {
    const nowMs = performance.now() - originMs;
    for (const index of schedule.due(walkedMs, nowMs)) {
      crowd.advance(index, schedule.intervalMs / 1000);
      players[index]?.move(positionOf(index));
    }
    if (random() < (avatars * (nowMs - walkedMs)) / STAY_MS) void rejoin(Math.floor(random() * avatars));
    walkedMs = nowMs;
  }, STEP_MS);
  const ofShards = async (name: string, label?: string) =>
    sum(await Promise.all(fleet.running('shard').map((shard) => shard.metric(name, label))));
  const read = async () => ({
    // Both ends of a link between shards count each message.
    peer: (await ofShards('kiwano_shard_messages_total', 'link="peer"')) / 2,
    proxy: await ofShards('kiwano_shard_messages_total', 'link="proxy"'),
    redisCalls: sum(
      [...(await redis.info('commandstats')).matchAll(/cmdstat_eval(?:sha)?:calls=(\d+)/g)].map(([, calls]) =>
        Number(calls),
      ),
    ),
  });
  try {
    for (let first = 0; first < avatars; first += 20) {
      const joins = Array.from({ length: Math.min(20, avatars - first) }, (_, at) => join(first + at));
      await Promise.all([...joins, sleep(TICK_MS)]);
    }
    await sleep(restMs);
    const [startMs, before] = [performance.now(), await read()];
    await sleep(forMs);
    const [seconds, after] = [(performance.now() - startMs) / 1000, await read()];
    return Object.fromEntries(
      Object.keys(after).map((name) => [name, (after[name] - before[name]) / avatars / seconds]),
    );
  } finally {
    clearInterval(walking);
    await Promise.all(players.map((player) => player?.leave()));
    redis.disconnect();
    await fleet.stop();
  }
}
