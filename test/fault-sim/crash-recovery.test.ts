import { expect, test } from 'vitest';
import { layOut } from '../support/layouts.ts';
import { PlayerSocket } from './connections.ts';
import { Dice } from './dice.ts';
import { Fleet } from './fleet.ts';
import { Identity } from './identity.ts';
import { Login } from './login.ts';
import { neighborhoodFault } from './neighborhoods.ts';

const PLAIN = { geometry: 'plane', k: 2, lingerMs: 0, range: undefined, positionGrid: undefined, hopHz: undefined };

/** Kills one side of a split that is under way while everybody moves, and returns how long views stay wrong. */
async function recoveryMs(seed: number, victim: number) {
  const dice = new Dice(seed);
  const fleet = new Fleet(dice, Infinity, PLAIN);
  const { time } = fleet;
  fleet.network.maxDelayMs = 60;
  for (const add of ['addShard', 'addShard', 'addProxy', 'addProxy']) fleet[add]();
  await time.run(1000);
  const players = layOut('uniform', 40, dice.next).map((at, index) => {
    const identity = new Identity(`p${index}`, fleet, []);
    fleet.identities.set(identity.id, identity);
    return new Login(fleet, identity, new PlayerSocket(identity.id, fleet, fleet.proxies[index % 2]), at, {
      featured: false,
    });
  });
  await time.run(2000);

  fleet.shards[0].shard.split(fleet.shards[1].id);
  for (let left = dice.integer(1, 12); left > 0; left--) {
    await time.run(25);
    for (const player of players) player.move(player.identity.x + 1, player.identity.y, 0);
  }
  fleet.kill(fleet.shards[victim]);
  const killedMs = time.nowMs;
  expect(await time.runUntil(() => neighborhoodFault(fleet, players), 10_000)).toBeUndefined();
  return time.nowMs - killedMs;
}

test.each([
  ['gives avatars away', 0],
  ['is given avatars', 1],
])('the crash of a shard that %s heals without waiting for a timeout', async (_, victim) => {
  const times = [];
  for (let seed = 0; seed < 60; seed++) times.push(await recoveryMs(seed, victim));
  expect(Math.max(...times)).toBeLessThan(1000);
});
