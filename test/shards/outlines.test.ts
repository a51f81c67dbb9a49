import { DelaunayGraph, Outline, offsetPoints, shapeOf } from '@kiwano/geometry';
import { seededRandom } from '@kiwano/loadgen/models';
import { describe, expect, test } from 'vitest';
import { LAYOUT_NAMES, layOut } from '../support/layouts.ts';

const pointsOf = (layout, count) => offsetPoints(layOut(layout, count, seededRandom(count)));
const allSlots = ({ size }) => Int32Array.from({ length: size }, (_, slot) => slot);
const uncovered = (outline, points) =>
  allSlots(points).filter((slot) => outline.distanceTo({ x: points.x[slot], y: points.y[slot] }) !== 0);

describe('an outline', () => {
  test.each(LAYOUT_NAMES)('covers every point within its corners, also when coarsened: %s', (layout) => {
    for (const count of [1, 2, 7, 500]) {
      const points = pointsOf(layout, count);
      for (const corners of [4, 8, 10, 64, 255, 256]) {
        const outline = Outline.of(points, allSlots(points), corners);
        for (const fewer of [corners, 4, 6.25, 12, 32].filter((fewer) => fewer <= corners)) {
          const coarse = outline.coarsened(fewer);
          expect(coarse.polygon().length).toBeLessThanOrEqual(fewer);
          expect(uncovered(coarse, points)).toHaveLength(0);
        }
      }
    }
  });

  test('is concave, and tighter with more corners', () => {
    const corner = Array.from({ length: 1000 }, (_, i) => {
      const [along, across] = [(i >> 1) * 20, (i * 37) % 1000];
      return i % 2 ? { id: `${i}`, x: along, y: across } : { id: `${i}`, x: across, y: along };
    });
    const points = offsetPoints(corner);
    const [box, coarse, fine] = [4, 16, 64].map((corners) => Outline.of(points, allSlots(points), corners));
    // Within the convex hull, and 3,000 from either arm.
    expect(fine.distanceTo({ x: 4000, y: 4000 })).toBeGreaterThan(2500);
    expect(coarse.area()).toBeLessThan(box.area());
    expect(fine.area()).toBeLessThan(coarse.area());
  });
});

describe('an empty region', () => {
  // Offsets lie on a grid of 2^-19 steps, so these are whole numbers.
  const exact = ({ x, y }) => [BigInt(x * 2 ** 19), BigInt(y * 2 ** 19)];
  const from = (origin, points) => points.map(exact).map(([x, y]) => [x - exact(origin)[0], y - exact(origin)[1]]);
  const cross = ([ax, ay], [bx, by]) => ax * by - ay * bx;
  const norm = ([x, y]) => x * x + y * y;

  function inCircle(corners, point) {
    const [a, b, c] = from(point, corners);
    return norm(a) * cross(b, c) + norm(b) * cross(c, a) + norm(c) * cross(a, b) <= 0n;
  }
  const beyondEdge = (ends, point) => cross(...from(point, ends)) >= 0n;

  /** Each triangle and hull edge of every other point, as a region, and as the exact test for it. */
  function* regionsOf(points, at) {
    const graph = new DelaunayGraph();
    graph.update({ ...points, x: points.x.map((x, slot) => (slot % 2 ? Number.NaN : x)) });
    const [triangles, hull] = [graph.triangles(), graph.hull];
    const region = shapeOf('plane').createRegion();
    for (let first = 0; first < triangles.length; first += 3) {
      const corners = [...triangles.slice(first, first + 3)];
      region.setCircle(points, ...corners);
      yield [region, (point) => inCircle(corners.map(at), point)];
    }
    for (let i = 0; i < hull.length; i++) {
      const ends = [hull[i], hull[(i + 1) % hull.length]];
      region.setHalfPlane(points, ...ends);
      yield [region, (point) => beyondEdge(ends.map(at), point)];
    }
  }

  test.each(LAYOUT_NAMES)('never says a wrong no, and seldom a needless yes: %s', (layout) => {
    const points = pointsOf(layout, 80);
    const at = (slot) => ({ x: points.x[slot], y: points.y[slot] });
    // Lone points, the region's own corners among them, and then boxes.
    const groups = [1, 5].flatMap((size) =>
      Array.from({ length: 80 / size }, (_, i) => allSlots(points).slice(i * size, (i + 1) * size)),
    );
    const outlines = groups.map((slots) => Outline.of(points, slots, 8));
    const tally = { inside: 0, outside: 0, wrongNo: 0, needlessYes: 0 };
    for (const [region, contains] of regionsOf(points, at)) {
      const inside = Array.from(allSlots(points), (slot) => contains(at(slot)));
      for (const [index, slots] of groups.entries()) {
        const meets = region.meets(outlines[index]);
        if (slots.some((slot) => inside[slot])) {
          tally.inside++;
          const [minX, minY, maxX, maxY] = outlines[index].bounds;
          const claimsToLieWest = region.box[2] < minX;
          const claimsToLieSouth = region.box[3] < minY;
          const claimsToLieEast = region.box[0] > maxX;
          const claimsToLieNorth = region.box[1] > maxY;
          if (!meets || claimsToLieWest || claimsToLieSouth || claimsToLieEast || claimsToLieNorth) tally.wrongNo++;
        } else if (slots.length === 1) {
          tally.outside++;
          if (meets) tally.needlessYes++;
        }
      }
    }
    expect(tally.wrongNo).toBe(0);
    expect(tally.inside).toBeGreaterThan(100);
    expect(tally.needlessYes).toBeLessThan(tally.outside / 10);
  });
});
