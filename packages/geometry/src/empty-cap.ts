import { overlaps } from './box.ts';
import type { Region } from './empty-region.ts';
import { angleToBox, cosineOfLatitude, fromVector, HALF_TURN, QUARTER_TURN, RADIANS_A_STEP, wrap } from './globe.ts';
import type { Outline } from './outline.ts';
import type { Points } from './points.ts';
import { POLE_X } from './projection.ts';

/** Well above the rounding error, as a share of the radius and in radians: a needless yes is fine, a wrong no is not. */
const SLACK = { share: 1e-3, radians: 1e-13 };

/** The part of the sphere in which a triangle claims that there is no point. */
export class EmptyCap implements Region {
  #x = 0.5;
  #y = 0.5;
  #radius = 0.5;
  readonly box = new Float64Array(4);

  /**
   * From the projected corners, since unit vectors would lose a small triangle's tilt to rounding. The circle is
   * `curvature·|p|² - linear·p + constant = 0`, and meets the line from the origin through its center at the cap's
   * two ends. A counterclockwise triangle has a negative curvature, and claims the outside.
   */
  setCircle({ x, y }: Points, a: number, b: number, c: number): void {
    const bx = x[b] - x[a];
    const by = y[b] - y[a];
    const cx = x[c] - x[a];
    const cy = y[c] - y[a];
    const curvature = by * cx - bx * cy;
    const pullX = by * (cx * cx + cy * cy) - cy * (bx * bx + by * by);
    const pullY = cx * (bx * bx + by * by) - bx * (cx * cx + cy * cy);
    const linearX = 2 * curvature * x[a] + pullX;
    const linearY = 2 * curvature * y[a] + pullY;
    const constant = (curvature * x[a] + pullX) * x[a] + (curvature * y[a] + pullY) * y[a];
    const linear = Math.sqrt(linearX * linearX + linearY * linearY);
    const sum = linear + Math.sqrt(pullX * pullX + pullY * pullY);
    // Half of each end's angle from the point opposite the projection's pole.
    const near = Math.atan2(2 * constant, sum);
    const far = Math.atan2(sum, 2 * curvature);
    const sideways = Math.sin(near + far) / (linear || 1);
    const center = fromVector(-Math.cos(near + far), sideways * linearX, sideways * linearY);
    this.#x = wrap(center.x + POLE_X);
    this.#y = center.y;
    this.#radius = (far - near) * (1 + SLACK.share) + SLACK.radians;
    this.#bound();
  }

  /** Only points on one circle have a hull here, and then any other point is a missing neighbor. */
  setHalfPlane(): void {
    this.#radius = Math.PI;
    this.#bound();
  }

  meets({ bounds, boxes }: Outline): boolean {
    if (!overlaps(this.box, bounds, 0)) return false;
    for (let at = 0; at < boxes.length; at += 4)
      if (overlaps(this.box, boxes, at) && angleToBox(this.#x, this.#y, boxes, at) <= this.#radius) return true;
    return false;
  }

  #bound(): void {
    const steps = this.#radius / RADIANS_A_STEP;
    const highest = Math.abs(this.#y) + steps;
    // Longitudes are at their narrowest at the cap's highest latitude.
    const width = highest < QUARTER_TURN ? steps / cosineOfLatitude(highest) : Infinity;
    const spread = Math.abs(this.#x) + width < HALF_TURN ? width : Infinity;
    this.box[0] = this.#x - spread;
    this.box[2] = this.#x + spread;
    this.box[1] = this.#y - steps;
    this.box[3] = this.#y + steps;
  }
}
