import { expect, test } from 'vitest';
import { Smoother } from './smoother.ts';

function watched(world, start = {}) {
  const smoother = new Smoother();
  const neighbor = { id: 'a', x: 0, y: 0, state: null, ...start };
  smoother.at(neighbor, 0);
  const move = (nowMs, pose) => smoother.moved(Object.assign(neighbor, pose), world, nowMs);
  return { move, at: (nowMs) => smoother.at(neighbor, nowMs) };
}

test('a step after a rest takes one tick, and does not overshoot', () => {
  const { move, at } = watched({ tickHz: 10 }, { z: 0 });
  move(5000, { x: 10, z: 2 });
  expect([at(5000), at(5050), at(9000)]).toEqual([
    { x: 0, y: 0, z: 0 },
    { x: 5, y: 0, z: 1 },
    { x: 10, y: 0, z: 2 },
  ]);
});

test('one who moves twice a second glides all the way between moves', () => {
  const { move, at } = watched({ tickHz: 10 });
  for (const step of [1, 2]) move(500 * step, { x: step });
  expect(at(1250).x).toBe(1.5);
});

test('a far hop glides at its own rate, and an early move makes no jump', () => {
  const { move, at } = watched({ tickHz: 10, hopHz: [30, 1] }, { hop: 3 });
  move(1000, { x: 10 });
  expect(at(1500).x).toBe(5);
  move(1500, { x: 20, hop: 1 });
  expect([at(1500).x, at(2000).x]).toEqual([5, 20]);
});

test.each([
  ['180 degrees', { lat: 0, lng: 179 }, { lat: 0, lng: -177 }, { lat: 0, lng: -179 }],
  ['a pole', { lat: 89, lng: 10 }, { lat: 87, lng: -170 }, { lat: 89, lng: -170 }],
])('a glide over %s takes the short way', (_, from, to, halfway) => {
  const smoother = new Smoother();
  const neighbor = { id: 'a', state: null, ...from };
  smoother.at(neighbor, 0);
  smoother.moved(Object.assign(neighbor, to), { tickHz: 10 }, 5000);
  expect(smoother.at(neighbor, 5050)).toEqual({ lat: expect.closeTo(halfway.lat), lng: expect.closeTo(halfway.lng) });
  expect(smoother.at(neighbor, 5100)).toEqual(to);
});
