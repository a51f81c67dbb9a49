import { expect, test } from 'vitest';
import { crowdOf, expectExact, inStrips, transfersFor } from './staging.ts';

function settled(crowd, loads, options) {
  const lockstep = inStrips(crowd, loads, options);
  lockstep.tick(30);
  return lockstep;
}

test('a teleport goes straight to the zone that it lands in, and is right at once', () => {
  const lockstep = settled(crowdOf('uniform', 800), [200, 200, 200, 200]);
  const before = lockstep.transfers();
  lockstep.move(0, 9000, 5000);
  lockstep.tick();
  expect(lockstep.avatars[0].host).toBe(3);
  expect(transfersFor('teleport', lockstep)).toBe(1);
  expect(lockstep.transfers()).toBe(before + 1);
  expectExact(lockstep);
});

test('it is aimed by outline, where the nearest barycenter would mislead', () => {
  const block = (name, minX, minY, columns) =>
    Array.from({ length: 120 }, (_, i) => ({
      id: `${name}${i}`,
      x: minX + (i % columns) * 100,
      y: minY + Math.floor(i / columns) * 100,
    }));
  const crowd = [...block('home', 0, -9000, 12), ...block('street', 0, 0, 40), ...block('square', 3000, 1500, 12)];
  const lockstep = settled(crowd, [120, 120, 120], { settings: { k: 1 } });
  const landing = { x: 3950, y: 250 };
  const [, street, square] = lockstep.shards.map((shard) => shard.summary().barycenter);
  const distance = ({ x, y }) => Math.hypot(x - landing.x, y - landing.y);
  expect(distance(square)).toBeLessThan(distance(street));

  lockstep.move(5, landing.x, landing.y);
  lockstep.tick();
  expect(lockstep.avatars[5].host).toBe(1);
  // A third shard hears of the arrival from the new host.
  lockstep.tick();
  expectExact(lockstep, 1);
});

test('an insert on the wrong shard is passed on in the same way', () => {
  const lockstep = settled(crowdOf('uniform', 600), [200, 200, 200]);
  lockstep.insert({ id: 'newcomer', x: 9000, y: 5000 }, 0);
  lockstep.tick();
  expect(lockstep.avatars.at(-1).host).toBe(2);
  lockstep.tick();
  expectExact(lockstep);
});

test('a teleport within the zone needs no transfer', () => {
  const lockstep = settled(crowdOf('uniform', 400), [200, 200]);
  lockstep.move(0, 2000, 10_000 - lockstep.avatars[0].y);
  lockstep.tick();
  expect(transfersFor('teleport', lockstep)).toBe(0);
  expectExact(lockstep);
});
