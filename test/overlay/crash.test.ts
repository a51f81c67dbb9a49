import { seededRandom } from '@kiwano/crowd/models';
import { test } from 'vitest';
import { layOut } from '../support/layouts.ts';
import { expectExact, inStrips } from './staging.ts';

test.each([8, 14, 16, 20, 23, 25])("a lost shard's border leaves no ghost to wait for (seed %i)", (seed) => {
  const random = seededRandom(seed);
  const overlay = inStrips(layOut(seed % 2 ? 'hotspots' : 'islands', 400, random), [400, 0, 0]);
  for (const [to, ticks] of [
    ['1', 2],
    ['2', 8],
  ]) {
    overlay.tick(ticks);
    overlay.shards[0].split(to);
  }
  overlay.tick(40);
  const lost = overlay.shards[seed % 3];
  overlay.crash(seed % 3);
  const stride = () => Math.round(200 * random() - 100);
  for (const [index, { x, y }] of overlay.avatars.entries()) overlay.move(index, x + stride(), y + stride());
  overlay.tick(4);
  expectExact({
    avatars: overlay.avatars,
    shards: overlay.shards.filter((shard) => shard !== lost),
    neighborsOf: (index) => overlay.neighborsOf(index),
  });
});
