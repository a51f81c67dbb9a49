import { globalNeighbors } from '@kiwano/geometry';
import { seededRandom } from '@kiwano/loadgen/models';
import { expect } from 'vitest';
import { type LayoutName, layOut } from '../support/layouts.ts';
import { Lockstep } from '../support/lockstep.ts';

/** A crowd from west to east, as `layOut` places it. */
export function crowdOf(layout: LayoutName, count: number, seed = 1) {
  return layOut(layout, count, seededRandom(seed)).sort((a, b) => a.x - b.x);
}

/** Gives the first `loads[0]` of the crowd to shard 0, the next `loads[1]` to shard 1, and so on. */
export function inStrips(crowd, loads: number[], options = {}) {
  const lockstep = new Lockstep({ shards: loads.length, ...options });
  const hosts = loads.flatMap((load, shard) => Array(load).fill(shard));
  for (const [index, avatar] of crowd.entries()) lockstep.insert(avatar, hosts[index]);
  return lockstep;
}

export function transfersFor(reason: string, { shards }: Lockstep) {
  return shards.reduce((sum, shard) => sum + shard.summary().counts.transfers[reason], 0);
}

export function expectExact(lockstep: Lockstep, k = 3, geometry = 'plane') {
  const { avatars, shards } = lockstep;
  const ids = avatars.map(({ id }) => id);
  expect(shards.flatMap((shard) => shard.hostedIds()).sort()).toEqual(ids.toSorted());
  expect(avatars.map((_, index) => lockstep.neighborsOf(index).sort())).toEqual(
    globalNeighbors(avatars, k, Infinity, geometry).map((set) => set.map((index) => ids[index]).sort()),
  );
}
