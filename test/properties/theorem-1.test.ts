import { seededRandom } from '@kiwano/loadgen/models';
import { expect, test } from 'vitest';
import { bruteForceNeighbors } from '../support/brute-force.ts';
import { LAYOUT_NAMES, layOut } from '../support/layouts.ts';
import { Lockstep } from '../support/lockstep.ts';

/** Ways to deal avatars to shards. The theorem holds for any, however poor. */
const PARTITIONS = {
  cells: (avatars, shards) => {
    const distance = (a, b) => Math.hypot(a.x - b.x, a.y - b.y);
    const sites = avatars.slice(0, shards);
    return avatars.map((avatar) =>
      sites.indexOf(sites.reduce((a, b) => (distance(avatar, b) < distance(avatar, a) ? b : a))),
    );
  },
  strips: (avatars, shards) => {
    const order = avatars.toSorted((a, b) => a.x - b.x);
    return avatars.map((avatar) => Math.floor((order.indexOf(avatar) * shards) / avatars.length));
  },
  scattered: (avatars, shards, random) => avatars.map(() => Math.floor(random() * shards)),
};

const cases = [1, 2, 3, 4].flatMap((k) =>
  Array.from({ length: 16 }, (_, i) => ({ k, shards: i + 1, seed: 16 * k + i })),
);

test.each(cases)(
  "the union of $shards shards' relations is the global one for k=$k (seed $seed)",
  ({ k, shards, seed }) => {
    const random = seededRandom(seed);
    for (const layout of ['hotspots', LAYOUT_NAMES[seed % LAYOUT_NAMES.length]]) {
      const avatars = layOut(layout, 60 + Math.floor(random() * 120), random);
      const hosts = Object.values(PARTITIONS)[seed % 3](avatars, shards, random);
      const lockstep = new Lockstep({ shards, settings: { k }, pinned: true });
      for (const [index, avatar] of avatars.entries()) lockstep.insert(avatar, hosts[index]);
      lockstep.tick(40);

      expect(lockstep.transfers()).toBe(0);
      const expected = bruteForceNeighbors(avatars, k).map((set) => set.map((index) => avatars[index].id).sort());
      expect(
        avatars.map((_, index) => lockstep.neighborsOf(index).sort()),
        layout,
      ).toEqual(expected);
    }
  },
);
