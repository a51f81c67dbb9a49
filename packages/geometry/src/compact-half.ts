import { barycenterOf, type Points } from './points.ts';

/** Half of `slots`: those on one side of a straight cut across the direction in which they spread most, farthest first. */
export function compactHalf(points: Points, slots: Int32Array): number[] {
  const { x, y } = points;
  const center = barycenterOf(points, slots);
  let [xx, xy, yy] = [0, 0, 0];
  for (const slot of slots) {
    const [dx, dy] = [x[slot] - center.x, y[slot] - center.y];
    // Weighting by distance, not its square, keeps a few far outliers from choosing the cut.
    const weight = 1 / (Math.hypot(dx, dy) || 1);
    xx += dx * dx * weight;
    xy += dx * dy * weight;
    yy += dy * dy * weight;
  }
  const angle = Math.atan2(2 * xy, xx - yy) / 2;
  const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
  const along = (slot: number): number => (x[slot] - center.x) * cos + (y[slot] - center.y) * sin;
  return [...slots].sort((a, b) => along(a) - along(b)).slice(0, slots.length >> 1);
}
