import { type Area, type LatLngArea, publicArea } from '@kiwano/protocol';
import type { Point } from '../feed.ts';
import { PLANE, type Surface, toward } from './surface.ts';

/** Pixels a unit or meter: from the whole of a ±1e8 world to single steps. */
const MIN_SCALE = 1e-6;
const MAX_SCALE = 2000;

/** What the camera should show. Its sides are in units or meters. */
export interface Shot {
  at: Point;
  width: number;
  height: number;
}

/** The share of the way that a value covers in `elapsedMs`, as it closes in on its goal. */
export const easing = (elapsedMs: number, timeConstantMs: number): number => 1 - Math.exp(-elapsedMs / timeConstantMs);

/** Maps the plane, where y points up, to CSS pixels. */
export class Camera {
  readonly surface: Surface = PLANE;
  at: Readonly<Point> = { x: 0, y: 0 };
  scale = 24;
  width = 0;
  height = 0;
  /** Whether it frames the crowd or the player by itself. Panning and zooming end that. */
  automatic = true;
  /** The part of the screen that no panel covers. */
  stage: [left: number, top: number, right: number, bottom: number] = [0, 0, 1, 1];

  get center(): Point {
    const [left, top, right, bottom] = this.stage;
    return { x: (left + right) / 2, y: (top + bottom) / 2 };
  }

  /** To the farthest corner of the screen. */
  get reach(): number {
    const { x, y } = this.center;
    return Math.hypot(Math.max(x, this.width - x), Math.max(y, this.height - y)) / this.scale;
  }

  /** It holds all that is on the screen. */
  get area(): Area {
    const [least, most] = [this.toWorld({ x: 0, y: this.height }), this.toWorld({ x: this.width, y: 0 })];
    return { minX: least.x, minY: least.y, maxX: most.x, maxY: most.y };
  }

  get publicArea(): Area | LatLngArea {
    return publicArea(this.area, this.surface.geometry);
  }

  /** NaN for a place behind the horizon. */
  toScreen({ x, y }: Point): Point {
    const [center, flat] = [this.center, this.flatten(x, y)];
    return { x: center.x + flat.x * this.scale, y: center.y - flat.y * this.scale };
  }

  toWorld({ x, y }: Point): Point {
    const { center } = this;
    return this.unflatten((x - center.x) / this.scale, (center.y - y) / this.scale);
  }

  pan(dx: number, dy: number): void {
    this.automatic = false;
    this.at = this.slide(-dx / this.scale, dy / this.scale);
  }

  /** What lies under the screen point `at` stays there. */
  zoom(factor: number, at: Point = this.center): void {
    const [{ center }, before] = [this, this.scale];
    this.scale = Math.min(MAX_SCALE, Math.max(this.minScale, before * factor));
    const growth = this.scale / before - 1;
    this.pan((center.x - at.x) * growth, (center.y - at.y) * growth);
  }

  /** Goes `share` of the way to where the shot fills the stage. */
  approach({ at, width, height }: Shot, share: number): void {
    const [left, top, right, bottom] = this.stage;
    const scale = Math.max(this.minScale, Math.min((right - left) / width, (bottom - top) / height));
    this.at = toward(this.surface, this.at, at, share);
    this.scale *= (scale / this.scale) ** share;
  }

  protected get minScale(): number {
    return MIN_SCALE;
  }

  /** How far right of the center and above it a place appears, in units or meters. */
  protected flatten(x: number, y: number): Point {
    return { x: x - this.at.x, y: y - this.at.y };
  }

  protected unflatten(east: number, north: number): Point {
    return this.surface.around(this.at).walk(east, north);
  }

  /** Where a drag takes the center. */
  protected slide(east: number, north: number): Point {
    return this.unflatten(east, north);
  }
}
