import { globalNeighbors, Outline, offsetPoints, shapeOf } from '@kiwano/geometry';
import { seededRandom } from '@kiwano/loadgen/models';
import { expect, test } from 'vitest';
import { expectExact, inStrips } from '../shards/staging.ts';
import { bruteForceOnSphere } from '../support/brute-force-sphere.ts';
import { Lockstep } from '../support/lockstep.ts';
import { layOutOnSphere, SPHERE_LAYOUT_NAMES } from '../support/sphere-layouts.ts';

const sphere = shapeOf('sphere');
const settings = { geometry: 'sphere' };
const sorted = (sets) => sets.map((set) => set.toSorted((a, b) => a - b));
const at = (lat, lng) => ({ x: Math.round(lng * 1e7), y: Math.round(lat * 1e7) });
const meters = (a, b) => Math.sqrt(sphere.squaredDistance(a.x, a.y, b.x, b.y)) / 100;

test.each(SPHERE_LAYOUT_NAMES)('neighbors in the %s layout are those of the convex hull', (name) => {
  for (const [seed, count] of [0, 1, 2, 3, 4, 5, 9, 25, 50].entries()) {
    const avatars = layOutOnSphere(name, count, seededRandom(seed));
    const k = 1 + (seed % 2);
    expect(sorted(globalNeighbors(avatars, k, Infinity, 'sphere')), `seed ${seed}`).toEqual(
      sorted(bruteForceOnSphere(avatars, k)),
    );
  }
});

test.each(SPHERE_LAYOUT_NAMES)("each triangle's cap meets its own corners, and few others: %s", (name) => {
  const graph = sphere.createGraph();
  graph.update(offsetPoints(layOutOnSphere(name, 200, seededRandom(1))));
  const outlines = Array.from({ length: 200 }, (_, slot) => Outline.of(graph.surface, Int32Array.of(slot), 4));
  const triangles = graph.triangles();
  const cap = sphere.createRegion();
  const met = [];
  expect(triangles).toHaveLength(3 * (2 * 200 - 4));
  for (let first = 0; first < triangles.length; first += 3) {
    const corners = [...triangles.subarray(first, first + 3)];
    cap.setCircle(graph.plane, ...corners);
    expect(corners.filter((slot) => !cap.meets(outlines[slot]))).toEqual([]);
    met.push(outlines.filter((outline) => cap.meets(outline)).length);
  }
  // All of a line is within rounding of each of its circles.
  if (name !== 'equator' && name !== 'meridian')
    expect(met.toSorted((a, b) => a - b)[met.length >> 2]).toBeLessThan(12);
});

test.each(SPHERE_LAYOUT_NAMES)('shards that cannot transfer find every neighbor, however they share it: %s', (name) => {
  for (const shards of [2, 5, 9]) {
    const random = seededRandom(shards);
    const avatars = layOutOnSphere(name, 180, random).sort((a, b) => (shards === 5 ? a.y - b.y : a.x - b.x));
    const k = 1 + (shards % 3);
    const lockstep = inStrips(avatars, Array(shards).fill(180 / shards), {
      settings: { ...settings, k },
      pinned: true,
    });
    lockstep.tick(40);
    expectExact(lockstep, k, 'sphere');
  }
});

test.each(['square and planet', 'town'])('6,000 in a %s stay exact over four shards, and come to rest', (name) => {
  const random = seededRandom(3);
  const lockstep = inStrips(layOutOnSphere(name, 6000, random), [6000, 0, 0, 0], { settings });
  for (const [from, to] of ['01', '02', '13']) {
    lockstep.tick(22);
    expect(lockstep.shards[from].split(to)).toBe(true);
  }
  for (let tick = 0; tick < 30; tick++) {
    for (const [index, { x, y }] of lockstep.avatars.entries())
      if (index % 5 === tick % 5)
        lockstep.move(index, x + Math.round(60 * random() - 30), y + Math.round(60 * random() - 30));
    lockstep.tick();
  }
  lockstep.tick(150);
  expectExact(lockstep, 3, 'sphere');
  const transfers = lockstep.transfers();
  lockstep.tick(50);
  expect(lockstep.transfers()).toBe(transfers);
  expect(Math.max(...lockstep.loads())).toBeLessThanOrEqual(1.25 * 1500);
});

test('distances are in meters, over the date line and the poles too', () => {
  expect(meters(at(0, 179.999), at(0, -179.999))).toBeCloseTo(222.39, 1);
  expect(meters(at(89.999, 10), at(89.999, -170))).toBeCloseTo(222.39, 1);
  expect(meters(at(60, 0), at(60, 0.00001))).toBeCloseTo(0.556, 3);
  expect(meters(at(90, 0), at(-90, 0))).toBeCloseTo(20_015_114, 0);
});

test('--range is in meters, and a walk over the date line is no teleport', () => {
  const lockstep = new Lockstep({ shards: 1, settings: { ...settings, range: 150 } });
  const places = { walker: at(0, 179.9999), near: at(0, -179.9995), beyond: at(0, -179.9985), north: at(0.001, 180) };
  for (const [id, place] of Object.entries(places)) lockstep.insert({ id, ...place }, 0);
  lockstep.tick(2);
  expect(lockstep.neighborsOf(0).sort()).toEqual(['near', 'north']);
  lockstep.move(0, ...Object.values(at(0, -179.9998)));
  lockstep.tick();
  expect(lockstep.neighborsOf(0).sort()).toEqual(['beyond', 'near', 'north']);
  expect(lockstep.tables[0].get('walker').jumps).toBe(0);
});

test('the barycenter of a zone across the date line lies on it, and a grid has no seam', () => {
  const points = offsetPoints([at(10, 179), at(10, -179)].map((place, id) => ({ id: String(id), ...place })));
  const { x, y } = sphere.barycenterOf(points, Int32Array.of(0, 1));
  expect([Math.abs(x) / 1e7, y / 1e7]).toEqual([expect.closeTo(180, 4), expect.closeTo(10, 2)]);
  expect(sphere.gridSteps(10_000)).toBe(9000);
});

test("a crowd on one spot is no line when seen from beside the projection's pole", () => {
  for (let seed = 0; seed < 20; seed++) {
    const avatars = [
      { id: `far-${seed}`, x: -1_234_567_802, y: -184 },
      ...layOutOnSphere('one spot', 3 + seed, seededRandom(seed)),
    ];
    expect(sorted(globalNeighbors(avatars, 1, Infinity, 'sphere'))).toEqual(sorted(bruteForceOnSphere(avatars, 1)));
  }
});
