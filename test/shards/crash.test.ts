import { seededRandom } from '@kiwano/loadgen/models';
import { test } from 'vitest';
import { layOut } from '../support/layouts.ts';
import { expectExact, inStrips } from './staging.ts';

test.each([8, 14, 16, 20, 23, 25])("a lost shard's border leaves no ghost to wait for (seed %i)", (seed) => {
  const random = seededRandom(seed);
  const lockstep = inStrips(layOut(seed % 2 ? 'hotspots' : 'islands', 400, random), [400, 0, 0]);
  for (const [to, ticks] of [
    ['1', 2],
    ['2', 8],
  ]) {
    lockstep.tick(ticks);
    lockstep.shards[0].split(to);
  }
  lockstep.tick(40);
  const lost = lockstep.shards[seed % 3];
  lockstep.crash(seed % 3);
  const stride = () => Math.round(200 * random() - 100);
  for (const [index, { x, y }] of lockstep.avatars.entries()) lockstep.move(index, x + stride(), y + stride());
  lockstep.tick(4);
  expectExact({
    avatars: lockstep.avatars,
    shards: lockstep.shards.filter((shard) => shard !== lost),
    neighborsOf: (index) => lockstep.neighborsOf(index),
  });
});
