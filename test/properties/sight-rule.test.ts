import { seededRandom } from '@kiwano/loadgen/models';
import { expect, test } from 'vitest';
import { FEATURED } from '../../packages/features/src/featured/index.ts';
import { SIGHT } from '../../packages/features/src/sight/index.ts';
import { LAYOUT_NAMES, layOut } from '../support/layouts.ts';
import { Lockstep } from '../support/lockstep.ts';
import { isFiltered, spaceOf, viewsByBruteForce } from '../support/sight-rule.ts';
import { layOutOnSphere, SPHERE_LAYOUT_NAMES } from '../support/sphere-layouts.ts';

const features = [SIGHT, FEATURED];

/** Spaces of every size on the same ground, each with settings of its own, and avatars with every kind of field. */
function drawWorld(seed, geometry) {
  const random = seededRandom(seed);
  const below = (count) => Math.floor(random() * count);
  const pick = (list) => list[below(list.length)];
  const names = geometry === 'sphere' ? SPHERE_LAYOUT_NAMES : LAYOUT_NAMES;
  const sizes = [30 + below(50), 40 + below(60), 9 + below(12), ...Array.from({ length: 6 }, () => 1 + below(8))];
  const avatars = sizes.flatMap((size, index) => {
    const crowd = (geometry === 'sphere' ? layOutOnSphere : layOut)(names[(seed + index) % names.length], size, random);
    // A length that some pair has exactly.
    const someLength = () => {
      const [a, b] = [pick(crowd), pick(crowd)];
      return Math.max(1, Math.round(Math.hypot(a.x - b.x, a.y - b.y))) / 100;
    };
    const space = {
      name: index === 0 ? 'default' : `space ${index}`,
      revision: 1,
      k: pick([undefined, 1, 2, 4]),
      range: random() < 0.25 ? someLength() : undefined,
      nearCount: pick([undefined, undefined, 0, 1, 5, 33, 60, 256]),
      nearRadius: random() < 0.4 ? someLength() : undefined,
    };
    return crowd.map((avatar) => ({ ...avatar, id: `${index}/${avatar.id}`, space }));
  });
  const someIds = (count) => Array.from({ length: count }, () => pick(avatars).id);
  const drawFields = () => ({
    background: random() < 0.2 || undefined,
    pinned: random() < 0.1 ? someIds(12) : undefined,
    blocked: random() < 0.1 ? someIds(30) : undefined,
    groups: random() < 0.5 ? [pick(['red', 'blue'])] : undefined,
    visibleTo: random() < 0.1 ? pick([[], ['red'], ['red', 'blue']]) : undefined,
  });
  for (const avatar of avatars) Object.assign(avatar, drawFields(), { featured: random() < 0.01 || undefined });
  // A space without settings of its own goes by these.
  const flags = {
    geometry,
    k: pick([1, 3]),
    range: pick([undefined, undefined, 30, 2000]),
    nearCount: pick([undefined, 12, 12]),
  };
  const nearRadius = flags.nearCount && pick([undefined, 3, 500]);
  return { avatars, below, pick, drawFields, flags: { ...flags, nearRadius } };
}

function expectExact(lockstep, flags, gone = new Set()) {
  const expected = viewsByBruteForce(
    lockstep.avatars.filter((_, index) => !gone.has(index)),
    flags,
  );
  const actual = lockstep.avatars.flatMap(({ id, featured }, index) =>
    featured || gone.has(index) ? [] : [[id, lockstep.neighborsOf(index)?.sort()]],
  );
  expect(Object.fromEntries(actual)).toEqual(Object.fromEntries(expected));
}

const cases = ['plane', 'sphere'].flatMap((geometry) =>
  Array.from({ length: 16 }, (_, i) => ({ geometry, shards: i + 1, seed: (geometry === 'plane' ? 100 : 200) + i })),
);

test.each(cases)(
  'views follow the whole sight rule on the $geometry, however $shards shards share it, and again after moves, changes and leaves',
  ({ geometry, shards, seed }) => {
    const { avatars, below, pick, drawFields, flags } = drawWorld(seed, geometry);
    const lockstep = new Lockstep({ shards, features, settings: flags, pinned: true });
    const byX = avatars.toSorted((a, b) => a.x - b.x);
    for (const avatar of avatars)
      lockstep.insert(avatar, seed % 2 ? below(shards) : Math.floor((byX.indexOf(avatar) * shards) / avatars.length));
    lockstep.tick(45);
    expect(lockstep.transfers()).toBe(0);
    expectExact(lockstep, flags);

    // What a shard remembers of the near rule and of pins must not outlast its cause.
    const gone = new Set();
    for (const [index, { space }] of avatars.entries()) {
      const roll = below(10);
      const { x, y } = pick(avatars.filter((other) => other.space === space));
      if (roll === 0) lockstep.move(index, x, y);
      else if (roll === 1) lockstep.patch(index, drawFields());
      else if (roll === 2 && gone.add(index)) lockstep.leave(index);
    }
    lockstep.tick(45);
    expectExact(lockstep, flags, gone);
  },
);

test.each(cases.filter(({ shards }) => shards % 3 === 2))(
  'nothing crosses an edge or a filter on the $geometry while $shards shards balance, avatars travel and one shard is lost',
  ({ geometry, shards, seed }) => {
    const { avatars, below, pick, drawFields, flags } = drawWorld(seed + 1000, geometry);
    const lockstep = new Lockstep({ shards, features, settings: { ...flags, splitAt: 60 } });
    for (const avatar of avatars) lockstep.insert(avatar, below(shards));
    const all = lockstep.avatars;
    const byId = new Map(all.map((avatar) => [avatar.id, avatar]));
    for (let round = 0; round < 12; round++) {
      for (let change = 0; change < 6; change++) {
        const [index, { space, x, y }] = [below(all.length), pick(all)];
        if (change % 2) lockstep.travel(index, space, x, y);
        else lockstep.patch(index, drawFields());
      }
      // One for the inputs, and one for those that an old host has to pass on.
      lockstep.tick(3);
      for (const [index, viewer] of all.entries()) {
        const seen = (lockstep.neighborsOf(index) ?? []).map((id) => byId.get(id));
        expect(seen.filter((other) => spaceOf(other) !== spaceOf(viewer) || isFiltered(viewer, other))).toEqual([]);
      }
    }
    lockstep.crash(0);
    lockstep.tick(120);
    expectExact(lockstep, flags);
  },
);
