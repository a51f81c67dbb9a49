import { UNITS_A_DEGREE, wrapLongitude } from '@kiwano/loadgen/tangent';
import type { Point } from '../feed.ts';
import type { GlobeCamera } from './globe-camera.ts';
import { INK } from './palette.ts';
import type { Pen } from './pen.ts';
import { formatAngle } from './surface.ts';

const MAX_LINES = 16;
const SEGMENTS = 72;

/** In degrees, from the finest. */
const SPACINGS = [-7, -6, -5, -4, -3, -2, -1, 0]
  .flatMap((power) => [1, 2, 5].map((digit) => digit * 10 ** power))
  .concat(10, 15, 30);

/** Round angles between two, and how many decimals they need. */
function linesBetween(least: number, most: number): { angles: number[]; decimals: number } {
  const degrees = SPACINGS.find((spacing) => most - least <= MAX_LINES * spacing * UNITS_A_DEGREE) ?? 30;
  const step = degrees * UNITS_A_DEGREE;
  const first = Math.ceil(least / step);
  const angles = Array.from({ length: Math.ceil(most / step) - first }, (_, i) => (first + i) * step);
  return { angles, decimals: Math.max(0, Math.ceil(-Math.log10(degrees) - 1e-9)) };
}

function nearest(angles: number[], to: number): number {
  const off = (angle: number): number => Math.abs(wrapLongitude(angle - to));
  return angles.reduce((best, angle) => (off(angle) < off(best) ? angle : best), angles[0]);
}

/** The globe with its meridians and parallels, and a scale. */
export function drawGraticule(pen: Pen, camera: GlobeCamera): void {
  if (camera.showsHorizon)
    pen.circle(camera.at, camera.radius).paint({ fill: '#57b6ff', alpha: 0.05 }, { stroke: INK, alpha: 0.18 });
  const { minX, minY, maxX: east, maxY } = camera.area;
  const maxX = east < minX ? east + 360 * UNITS_A_DEGREE : east;
  const [meridians, parallels] = [linesBetween(minX, maxX), linesBetween(minY, maxY)];
  const curve = (at: (share: number) => Point): void => {
    for (let i = 0; i < SEGMENTS; i++) pen.line(at(i / SEGMENTS), at((i + 1) / SEGMENTS));
  };
  for (const x of meridians.angles) curve((share) => ({ x, y: minY + share * (maxY - minY) }));
  for (const y of parallels.angles) curve((share) => ({ x: minX + share * (maxX - minX), y }));
  pen.paint({ stroke: INK, alpha: 0.07 });

  // The labels keep to two lines beside the middle, and stay clear of the poles, where meridians meet.
  const { x: middle, y: height } = camera.center;
  const corner = camera.toWorld({ x: middle - height / 2, y: height * 1.5 });
  const [labelX, labelY] = [nearest(meridians.angles, corner.x), nearest(parallels.angles, corner.y)];
  for (const x of meridians.angles)
    pen.note(camera.toScreen({ x, y: labelY }), formatAngle(wrapLongitude(x), 'EW', meridians.decimals));
  for (const y of parallels.angles.filter((angle) => angle !== labelY))
    pen.note(camera.toScreen({ x: labelX, y }), formatAngle(y, 'NS', parallels.decimals));
  drawScale(pen);
}

/** True in the middle of the stage. */
function drawScale(pen: Pen): void {
  const { context, camera } = pen;
  const power = 10 ** Math.floor(Math.log10(120 / camera.scale));
  const meters = power * ([5, 2].find((digit) => digit * power * camera.scale <= 120) ?? 1);
  const at = { x: camera.center.x - (meters * camera.scale) / 2, y: camera.stage[3] - 20 };
  context.rect(at.x, at.y, meters * camera.scale, 2);
  pen.paint({ fill: INK, alpha: 0.6 });
  pen.note(at, camera.surface.formatLength(meters), 0.8);
}
