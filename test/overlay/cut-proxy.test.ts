import { expect, test } from 'vitest';
import { Lockstep } from '../support/lockstep.ts';
import { crowdOf, expectExact } from './staging.ts';

const isCutOff = (index: number) => index % 10 === 0;

/** Every tenth avatar is on a proxy that does not reach shard 1, and starts on shard 0. */
function withCutProxy(loads: number[]) {
  const overlay = new Lockstep({ shards: loads.length, proxyOf: (index) => (isCutOff(index) ? 'cut' : undefined) });
  for (const [index, shard] of overlay.shards.entries()) if (index !== 1) shard.proxyUp('cut', 0);
  const hosts = loads.flatMap((load, shard) => Array(load).fill(shard));
  for (const [index, avatar] of crowdOf('uniform', hosts.length).entries())
    overlay.insert(avatar, isCutOff(index) ? 0 : hosts[index]);
  overlay.tick(3);
  return overlay;
}

function expectServed(overlay: Lockstep) {
  expect(overlay.avatars.filter(({ host }, index) => isCutOff(index) && host === 1)).toEqual([]);
  expectExact(overlay);
}

test('a shard that one proxy cannot reach gets half of a zone in a split', () => {
  const overlay = withCutProxy([200, 0]);
  expect(overlay.shards[0].split('1')).toBe(true);
  overlay.tick(30);
  expect(overlay.loads()[1]).toBeGreaterThan(80);
  expectServed(overlay);
});

test('it gets its share in balancing', () => {
  const overlay = withCutProxy([250, 50]);
  overlay.tick(150);
  expect(overlay.loads()[1]).toBeGreaterThan(120);
  expectServed(overlay);
});

test('a drain gives it the avatars that it can serve, and the rest to another shard', () => {
  const overlay = withCutProxy([100, 0, 100]);
  overlay.shards[0].drain(overlay.nowMs);
  overlay.tick(5);
  expect(overlay.loads()[0]).toBe(0);
  expect(overlay.loads()[1]).toBeGreaterThan(70);
  overlay.tick(30);
  expectServed(overlay);
});

test('a merge that would leave some avatars behind is declined', () => {
  const { shards } = withCutProxy([50, 50]);
  expect(shards.map((shard) => shard.merge())).toEqual([false, true]);
});
