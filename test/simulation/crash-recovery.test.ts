import { expect, test } from 'vitest';
import { layOut } from '../support/layouts.ts';
import { Dice } from './dice.ts';
import { Fleet } from './fleet.ts';
import { Identity } from './identity.ts';
import { neighborhoodFault } from './neighborhoods.ts';
import { Player } from './player.ts';

const SETTINGS = { geometry: 'plane', k: 2, lingerMs: 0, range: undefined, positionGrid: undefined, hopHz: undefined };

/** Kills one side of a split that is under way while everybody moves, and returns how long views stay wrong. */
function recoveryMs(seed: number, victim: number) {
  const dice = new Dice(seed);
  const fleet = new Fleet(dice, Infinity, SETTINGS);
  const { clock } = fleet;
  fleet.network.maxDelayMs = 60;
  for (const add of ['addShard', 'addShard', 'addProxy', 'addProxy']) fleet[add]();
  clock.run(1000);
  const everyone = new Map();
  const players = layOut('uniform', 40, dice.next).map(({ x, y }, index) => {
    const identity = new Identity(`p${index}`, fleet, []);
    everyone.set(identity.id, identity);
    identity.goTo(x, y);
    return new Player(identity, fleet.proxies[index % 2], 1, everyone);
  });
  clock.run(2000);

  fleet.shards[0].shard.split(fleet.shards[1].id);
  for (let left = dice.integer(1, 12); left > 0; left--) {
    clock.run(25);
    for (const player of players) player.move(player.identity.x + 1, player.identity.y, 0);
  }
  fleet.kill(fleet.shards[victim]);
  const killedMs = clock.nowMs;
  expect(clock.runUntil(() => neighborhoodFault(fleet, players), 10_000)).toBeUndefined();
  return clock.nowMs - killedMs;
}

test.each([
  ['gives avatars away', 0],
  ['is given avatars', 1],
])('the crash of a shard that %s heals without waiting for a timeout', (_, victim) => {
  const times = Array.from({ length: 60 }, (_, seed) => recoveryMs(seed, victim));
  expect(Math.max(...times)).toBeLessThan(1000);
});
