import { barycenterOf, type Points } from './points.ts';

/** How far along some direction a position lies. */
export type Axis = (x: number, y: number) => number;

/** The direction in which `slots` spread most. A cut across it leaves two compact halves. */
export function longAxisOf(points: Points, slots: Int32Array): Axis {
  const center = barycenterOf(points, slots);
  let [xx, xy, yy] = [0, 0, 0];
  for (const slot of slots) {
    const [dx, dy] = [points.x[slot] - center.x, points.y[slot] - center.y];
    // Weighting by distance, not its square, keeps a few far outliers from choosing the cut.
    const weight = 1 / (Math.hypot(dx, dy) || 1);
    xx += dx * dx * weight;
    xy += dx * dy * weight;
    yy += dy * dy * weight;
  }
  const angle = Math.atan2(2 * xy, xx - yy) / 2;
  const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
  return (x: number, y: number): number => (x - center.x) * cos + (y - center.y) * sin;
}
