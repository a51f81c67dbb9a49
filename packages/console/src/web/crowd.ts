import { dotOf, type Point, type Zone } from '../feed.ts';
import type { Camera, Shot } from './camera.ts';
import { shotOf } from './shot.ts';
import { PLANE, type Surface } from './surface.ts';

/** Just over the half second between a typical avatar's moves, so that it never stops between them. */
const GLIDE_MS = 560;

class Columns {
  readonly dots: Uint32Array;
  /** Where each is drawn. */
  readonly x: Float64Array;
  readonly y: Float64Array;
  /** The same in pixels, or NaN behind the horizon. */
  readonly screenX: Float64Array;
  readonly screenY: Float64Array;
  /** Where the feed last had it, and how long it has left to get there. */
  readonly goalX: Float64Array;
  readonly goalY: Float64Array;
  readonly leftMs: Float32Array;

  constructor(count: number) {
    this.dots = new Uint32Array(count);
    [this.x, this.y, this.screenX, this.screenY, this.goalX, this.goalY] = Array.from(
      { length: 6 },
      () => new Float64Array(count),
    );
    this.leftMs = new Float32Array(count);
  }
}

/** A zone's dots are those from `start` on. */
export interface Patch {
  zone: Zone;
  start: number;
  color: string;
}

/** The dots of the last frame, each gliding from where it was drawn to where it is. */
export class Crowd {
  columns = new Columns(0);
  patches: Patch[] = [];
  shot: Shot | undefined;
  readonly #surface: Surface;
  #places = new Map<number, number>();

  constructor(surface: Surface = PLANE) {
    this.#surface = surface;
  }

  update(fresh: Zone[], colorOf: (shard: string) => string): void {
    const old = this.columns;
    const zones = [...this.#missedIn(fresh), ...fresh];
    const next = new Columns(zones.reduce((sum, { dots }) => sum + dots.length, 0));
    const places = new Map<number, number>();
    let place = 0;
    this.patches = zones.map((zone): Patch => {
      const start = place;
      next.dots.set(zone.dots, start);
      next.goalX.set(zone.x, start);
      next.goalY.set(zone.y, start);
      for (; place < start + zone.dots.length; place++) {
        // As a signed integer, the key needs no allocation.
        const key = next.dots[place] | 0;
        const was = this.#places.get(key);
        places.set(key, place);
        next.x[place] = was === undefined ? next.goalX[place] : this.#surface.beside(old.x[was], next.goalX[place]);
        next.y[place] = was === undefined ? next.goalY[place] : old.y[was];
        const sameGoal =
          was !== undefined && old.goalX[was] === next.goalX[place] && old.goalY[was] === next.goalY[place];
        next.leftMs[place] = sameGoal ? old.leftMs[was] : GLIDE_MS;
      }
      return { zone, start, color: colorOf(zone.shard) };
    });
    this.columns = next;
    this.#places = places;
    this.shot = place > 0 ? shotOf(this.#surface, next.goalX, next.goalY) : undefined;
  }

  /** One who is between two shards is in neither's answer, and must not blink. So a dot outlasts one frame. */
  #missedIn(fresh: Zone[]): Zone[] {
    const found = new Uint8Array(this.columns.dots.length);
    for (const { dots } of fresh) for (const dot of dots) found[this.#places.get(dot | 0) ?? -1] = 1;
    return this.patches.flatMap(({ zone, start }) => {
      const missed = (_: number, i: number): boolean => !found[start + i];
      if (zone.hosted === 0 || !fresh.some(({ shard }) => shard === zone.shard)) return [];
      const [dots, x, y] = [zone.dots.filter(missed), zone.x.filter(missed), zone.y.filter(missed)];
      return {
        shard: zone.shard,
        hosted: 0,
        barycenter: undefined,
        dots,
        x,
        y,
        links: new Uint32Array(0),
        performers: [],
      };
    });
  }

  advance(elapsedMs: number): void {
    const { x, y, goalX, goalY, leftMs } = this.columns;
    for (let i = 0; i < x.length; i++) {
      const share = leftMs[i] > elapsedMs ? elapsedMs / leftMs[i] : 1;
      x[i] += (goalX[i] - x[i]) * share;
      y[i] += (goalY[i] - y[i]) * share;
      leftMs[i] -= elapsedMs;
    }
  }

  /** Once a frame, before anything is drawn. */
  project(camera: Camera): void {
    const { x, y, screenX, screenY } = this.columns;
    for (let i = 0; i < x.length; i++) {
      const pixel = camera.toScreen({ x: x[i], y: y[i] });
      screenX[i] = pixel.x;
      screenY[i] = pixel.y;
    }
  }

  /** Undefined for one who is not in the sample. */
  find(id: string): (Point & { color: string }) | undefined {
    const place = this.#places.get(dotOf(id) | 0);
    if (place === undefined) return undefined;
    const { color } = this.patches.findLast(({ start }) => start <= place) as Patch;
    return { x: this.columns.x[place], y: this.columns.y[place], color };
  }

  /** Draws an avatar where the player's own connection has it, which is sooner than the feed. */
  pin(id: string, { x, y }: Point): void {
    const place = this.#places.get(dotOf(id) | 0);
    if (place === undefined) return;
    this.columns.x[place] = this.#surface.beside(x, this.columns.goalX[place]);
    this.columns.y[place] = y;
  }

  /** In pixels. */
  nearestDot(to: Point, within: number): number | undefined {
    const { screenX: x, screenY: y, dots } = this.columns;
    let [best, least] = [-1, within];
    for (let i = 0; i < x.length; i++) {
      const distance = Math.hypot(x[i] - to.x, y[i] - to.y);
      if (distance < least) [best, least] = [i, distance];
    }
    return dots[best];
  }
}
