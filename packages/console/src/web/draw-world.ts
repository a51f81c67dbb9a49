import type { Crowd } from './crowd.ts';
import { FEATURED, INK, NIGHT } from './palette.ts';
import type { Pen } from './pen.ts';

/** With more dots in sight, they are so small that a square, which is far cheaper, looks the same. */
const MAX_ROUND_DOTS = 3000;

/** Links fade with their length in pixels, or those across voids and along the hull would hide the rest. */
const LINK_BANDS = [
  { from: 0, to: 60, alpha: 0.42 },
  { from: 60, to: 120, alpha: 0.28 },
  { from: 120, to: 260, alpha: 0.13 },
];

/** Lines at a power of ten, and fainter ones between them, so that walking and zooming show on empty ground. */
export function drawGrid(pen: Pen): void {
  const { camera } = pen;
  const [from, to] = [camera.toWorld({ x: 0, y: camera.height }), camera.toWorld({ x: camera.width, y: 0 })];
  const finest = 10 ** Math.ceil(Math.log10(14 / camera.scale));
  for (const step of [finest, 10 * finest]) {
    for (let x = Math.ceil(from.x / step) * step; x < to.x; x += step) pen.line({ x, y: from.y }, { x, y: to.y });
    for (let y = Math.ceil(from.y / step) * step; y < to.y; y += step) pen.line({ x: from.x, y }, { x: to.x, y });
    pen.paint({ stroke: INK, alpha: 0.03 * Math.min(1, (step * camera.scale - 14) / 60) });
  }
}

/** Returns the radius that it gave the dots. */
export function drawCrowd(pen: Pen, crowd: Crowd): number {
  const { context, camera } = pen;
  const { screenX: x, screenY: y } = crowd.columns;
  const { width, height } = camera;
  const inSight = (i: number): boolean => x[i] > 0 && y[i] > 0 && x[i] < width && y[i] < height;
  let count = 0;
  for (let i = 0; i < x.length; i++) if (inSight(i)) count++;
  const radius = Math.max(0.8, Math.min(4.5, Math.sqrt((width * height) / (count + 1)) / 14));

  for (const { zone, start, color } of crowd.patches) {
    const { links } = zone;
    for (const { from, to, alpha } of LINK_BANDS) {
      for (let i = 0; i < links.length; i += 2) {
        const a = start + links[i];
        const b = start + links[i + 1];
        const length = Math.sqrt((x[a] - x[b]) ** 2 + (y[a] - y[b]) ** 2);
        if (!(length >= from && length < to)) continue;
        context.moveTo(x[a], y[a]);
        context.lineTo(x[b], y[b]);
      }
      pen.paint({ stroke: color, alpha });
    }
    context.fillStyle = color;
    for (let i = start, end = start + zone.dots.length; i < end; i++) {
      if (!inSight(i)) continue;
      if (count > MAX_ROUND_DOTS) context.fillRect(x[i] - radius, y[i] - radius, 2 * radius, 2 * radius);
      else {
        // One path of thousands of circles is slower to fill than thousands of paths.
        context.arc(x[i], y[i], radius, 0, 2 * Math.PI);
        context.fill();
        context.beginPath();
      }
    }
  }
  return radius;
}

export function drawPerformers(pen: Pen, crowd: Crowd): void {
  for (const id of crowd.patches.flatMap(({ zone }) => zone.performers)) {
    const at = crowd.find(id);
    if (!at) continue;
    pen.circle(at, 20).paint({ fill: FEATURED, alpha: 0.16 });
    pen.star(at, 12).paint({ stroke: NIGHT, width: 3 }, { fill: FEATURED });
    pen.tag(at, -28, id, FEATURED);
  }
}
