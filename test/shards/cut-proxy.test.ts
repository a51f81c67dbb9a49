import { expect, test } from 'vitest';
import { asNote } from '../support/envelopes.ts';
import { Lockstep } from '../support/lockstep.ts';
import { crowdOf, expectExact } from './staging.ts';

const isCutOff = (index: number) => index % 10 === 0;

/** Every tenth avatar is on a proxy that does not reach shard 1, and starts on shard 0. */
function withCutProxy(loads: number[]) {
  const lockstep = new Lockstep({ shards: loads.length, proxyOf: (index) => (isCutOff(index) ? 'cut' : undefined) });
  for (const [index, shard] of lockstep.shards.entries()) {
    if (index === 1) continue;
    shard.proxyUp('cut', 0);
    shard.fromProxy('cut', asNote(['1']), 0);
  }
  const hosts = loads.flatMap((load, shard) => Array(load).fill(shard));
  for (const [index, avatar] of crowdOf('uniform', hosts.length).entries())
    lockstep.insert(avatar, isCutOff(index) ? 0 : hosts[index]);
  lockstep.tick(3);
  return lockstep;
}

function expectServed(lockstep: Lockstep) {
  expect(lockstep.avatars.filter(({ host }, index) => isCutOff(index) && host === 1)).toEqual([]);
  expectExact(lockstep);
}

test('a shard that one proxy cannot reach gets half of a zone in a split', () => {
  const lockstep = withCutProxy([200, 0]);
  expect(lockstep.shards[0].split('1')).toBe(true);
  lockstep.tick(30);
  expect(lockstep.loads()[1]).toBeGreaterThan(80);
  expectServed(lockstep);
});

test('it gets its share in balancing', () => {
  const lockstep = withCutProxy([250, 50]);
  lockstep.tick(150);
  expect(lockstep.loads()[1]).toBeGreaterThan(120);
  expectServed(lockstep);
});

test('a drain gives it the avatars that it can serve, and the rest to another shard', () => {
  const lockstep = withCutProxy([100, 0, 100]);
  lockstep.shards[0].drain(lockstep.nowMs);
  lockstep.tick(5);
  expect(lockstep.loads()[0]).toBe(0);
  expect(lockstep.loads()[1]).toBeGreaterThan(70);
  lockstep.tick(30);
  expectServed(lockstep);
});

test('a merge that would leave some avatars behind is declined', () => {
  const { shards } = withCutProxy([50, 50]);
  expect(shards.map((shard) => shard.merge())).toEqual([false, true]);
});
