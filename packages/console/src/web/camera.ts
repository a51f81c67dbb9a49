import type { Point } from '../feed.ts';

/** Pixels a unit: from the whole of a ±1e8 world to single steps. */
const MIN_SCALE = 1e-6;
const MAX_SCALE = 2000;

export type Bounds = [minX: number, minY: number, maxX: number, maxY: number];

/** The share of the way that a value covers in `elapsedMs`, as it closes in on its goal. */
export const easing = (elapsedMs: number, timeConstantMs: number): number => 1 - Math.exp(-elapsedMs / timeConstantMs);

/** Maps the world, where y points up, to CSS pixels. */
export class Camera {
  x = 0;
  y = 0;
  scale = 24;
  width = 0;
  height = 0;
  /** Whether it frames the crowd or the player by itself. Panning and zooming end that. */
  automatic = true;
  /** The part of the screen that no panel covers. */
  stage: Bounds = [0, 0, 1, 1];

  get #center(): Point {
    const [left, top, right, bottom] = this.stage;
    return { x: (left + right) / 2, y: (top + bottom) / 2 };
  }

  toScreen({ x, y }: Point): Point {
    const center = this.#center;
    return { x: center.x + (x - this.x) * this.scale, y: center.y - (y - this.y) * this.scale };
  }

  toWorld({ x, y }: Point): Point {
    const center = this.#center;
    return { x: this.x + (x - center.x) / this.scale, y: this.y - (y - center.y) / this.scale };
  }

  pan(dx: number, dy: number): void {
    this.automatic = false;
    this.x -= dx / this.scale;
    this.y += dy / this.scale;
  }

  /** What lies under the screen point `at` stays there. */
  zoom(factor: number, at: Point = this.#center): void {
    const anchor = this.toWorld(at);
    this.scale = Math.min(MAX_SCALE, Math.max(MIN_SCALE, this.scale * factor));
    const moved = this.toScreen(anchor);
    this.pan(at.x - moved.x, at.y - moved.y);
  }

  /** Goes `share` of the way to where `bounds` fill the stage. */
  approach([minX, minY, maxX, maxY]: Bounds, share: number): void {
    const [left, top, right, bottom] = this.stage;
    const scale = Math.max(MIN_SCALE, Math.min((right - left) / (maxX - minX), (bottom - top) / (maxY - minY)));
    this.x += ((minX + maxX) / 2 - this.x) * share;
    this.y += ((minY + maxY) / 2 - this.y) * share;
    this.scale *= (scale / this.scale) ** share;
  }
}
