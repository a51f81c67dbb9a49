import type { Crowd } from './crowd.ts';
import { INK } from './palette.ts';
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
  const { x, y } = crowd.columns;
  const { scale, width, height } = camera;
  const { x: left, y: top } = camera.toWorld({ x: 0, y: 0 });
  const inSight = (i: number): boolean =>
    x[i] > left && y[i] < top && (x[i] - left) * scale < width && (top - y[i]) * scale < height;
  let count = 0;
  for (let i = 0; i < x.length; i++) if (inSight(i)) count++;
  const radius = Math.max(0.8, Math.min(4.5, Math.sqrt((width * height) / (count + 1)) / 14));

  for (const { zone, start, color } of crowd.patches) {
    const { links } = zone;
    for (const { from, to, alpha } of LINK_BANDS) {
      for (let i = 0; i < links.length; i += 2) {
        const a = start + links[i];
        const b = start + links[i + 1];
        const length = Math.sqrt((x[a] - x[b]) ** 2 + (y[a] - y[b]) ** 2) * scale;
        if (length < from || length >= to) continue;
        context.moveTo((x[a] - left) * scale, (top - y[a]) * scale);
        context.lineTo((x[b] - left) * scale, (top - y[b]) * scale);
      }
      pen.paint({ stroke: color, alpha });
    }
    context.fillStyle = color;
    for (let i = start, end = start + zone.dots.length; i < end; i++) {
      if (!inSight(i)) continue;
      const screenX = (x[i] - left) * scale;
      const screenY = (top - y[i]) * scale;
      if (count > MAX_ROUND_DOTS) context.fillRect(screenX - radius, screenY - radius, 2 * radius, 2 * radius);
      else {
        // One path of thousands of circles is slower to fill than thousands of paths.
        context.arc(screenX, screenY, radius, 0, 2 * Math.PI);
        context.fill();
        context.beginPath();
      }
    }
  }
  return radius;
}
