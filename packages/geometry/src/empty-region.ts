import { overlaps } from './box.ts';
import type { Outline } from './outline.ts';
import type { Points } from './points.ts';

/** Well above the rounding error of the test, so that it may answer a needless yes but never a wrong no. */
const SLACK = 1e-14;

/** Where a triangulation claims that there is no point. It is set from the graph's `plane`. */
export interface Region {
  /** The circle through a triangle. */
  setCircle(plane: Points, a: number, b: number, c: number): void;
  /** All beyond an edge of the hull. */
  setHalfPlane(plane: Points, from: number, to: number): void;
  /** `minX, minY, maxX, maxY` of a box that surely holds it, which settles most tests at little cost. */
  readonly box: Float64Array;
  meets(outline: Outline): boolean;
}

/**
 * Where a Delaunay triangulation claims that there is no point: inside a triangle's circumcircle, or beyond
 * a hull edge. Both are `curvature·|p|² - pull·p <= 0`, with `p` measured from a corner. That form stays
 * accurate for the nearly flat triangles of a queue, whose centers are too far away to be of use.
 */
export class EmptyRegion implements Region {
  #originX = 0.5;
  #originY = 0.5;
  #curvature = 0.5;
  #pullX = 0.5;
  #pullY = 0.5;
  #centerX = 0.5;
  #centerY = 0.5;
  #curvatureError = 0.5;
  #pullError = 0.5;
  readonly box = new Float64Array(4);

  /** The circle through a clockwise triangle. */
  setCircle({ x, y }: Points, a: number, b: number, c: number): void {
    const bx = x[b] - x[a];
    const by = y[b] - y[a];
    const cx = x[c] - x[a];
    const cy = y[c] - y[a];
    const b2 = bx * bx + by * by;
    const c2 = cx * cx + cy * cy;
    this.#originX = x[a];
    this.#originY = y[a];
    this.#curvature = Math.max(by * cx - bx * cy, 0);
    this.#pullX = by * c2 - cy * b2;
    this.#pullY = cx * b2 - bx * c2;
    this.#curvatureError = SLACK * (Math.abs(by * cx) + Math.abs(bx * cy));
    this.#pullError = SLACK * ((Math.abs(bx) + Math.abs(by)) * c2 + (Math.abs(cx) + Math.abs(cy)) * b2);
    this.#locateCenter();
  }

  /** The half-plane beyond an edge of a clockwise hull. */
  setHalfPlane({ x, y }: Points, from: number, to: number): void {
    this.#originX = x[from];
    this.#originY = y[from];
    this.#curvature = 0;
    this.#pullX = y[from] - y[to];
    this.#pullY = x[to] - x[from];
    this.#curvatureError = 0;
    this.#pullError = SLACK * (Math.abs(this.#pullX) + Math.abs(this.#pullY));
    this.#locateCenter();
  }

  meets({ bounds, boxes }: Outline): boolean {
    if (!overlaps(this.box, bounds, 0)) return false;
    for (let at = 0; at < boxes.length; at += 4)
      if (overlaps(this.box, boxes, at) && this.#meetsBox(boxes, at)) return true;
    return false;
  }

  #locateCenter(): void {
    this.#centerX = this.#pullX / (2 * this.#curvature) || 0;
    this.#centerY = this.#pullY / (2 * this.#curvature) || 0;
    const isRound = this.#curvature > 1e6 * this.#curvatureError;
    // The added bit covers the rounding of the sums below, far from the origin.
    const radius = isRound
      ? 1.001 * Math.sqrt(this.#centerX * this.#centerX + this.#centerY * this.#centerY) + 0.001
      : Infinity;
    const x = this.#originX + (isRound ? this.#centerX : 0);
    const y = this.#originY + (isRound ? this.#centerY : 0);
    this.box[0] = x - radius;
    this.box[1] = y - radius;
    this.box[2] = x + radius;
    this.box[3] = y + radius;
  }

  #meetsBox(boxes: readonly number[], at: number): boolean {
    const x = Math.min(Math.max(this.#centerX, boxes[at] - this.#originX), boxes[at + 2] - this.#originX);
    const y = Math.min(Math.max(this.#centerY, boxes[at + 1] - this.#originY), boxes[at + 3] - this.#originY);
    const power = (this.#curvature - this.#curvatureError) * (x * x + y * y) - this.#pullX * x - this.#pullY * y;
    return power <= this.#pullError * (Math.abs(x) + Math.abs(y));
  }
}
