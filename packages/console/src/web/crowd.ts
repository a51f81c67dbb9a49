import { dotOf, type Point, type Zone } from '../feed.ts';
import type { Bounds } from './camera.ts';

/** Just over the half second between a typical avatar's moves, so that it never stops between them. */
const GLIDE_MS = 560;

/** The camera frames the crowd without this share on each side, or one stray would shrink all others to a spot. */
const STRAYS = 0.03;
const BOUNDS_SAMPLE = 1000;
const MIN_SPAN = 24;

class Columns {
  readonly dots: Uint32Array;
  /** Where each is drawn. */
  readonly x: Float64Array;
  readonly y: Float64Array;
  /** Where the feed last had it, and how long it has left to get there. */
  readonly goalX: Float64Array;
  readonly goalY: Float64Array;
  readonly leftMs: Float32Array;

  constructor(count: number) {
    this.dots = new Uint32Array(count);
    [this.x, this.y, this.goalX, this.goalY] = [0, 1, 2, 3].map(() => new Float64Array(count));
    this.leftMs = new Float32Array(count);
  }
}

/** A zone's dots are those from `start` on. */
export interface Patch {
  zone: Zone;
  start: number;
  color: string;
}

function span(values: Float64Array): [number, number] {
  const stride = Math.ceil(values.length / BOUNDS_SAMPLE);
  const sorted = values.filter((_, i) => i % stride === 0).sort();
  const strays = Math.floor(sorted.length * STRAYS);
  const [least, most] = [sorted[strays], sorted[sorted.length - 1 - strays]];
  const margin = Math.max((most - least) * 0.08, (MIN_SPAN - (most - least)) / 2);
  return [least - margin, most + margin];
}

/** The dots of the last frame, each gliding from where it was drawn to where it is. */
export class Crowd {
  columns = new Columns(0);
  patches: Patch[] = [];
  bounds: Bounds | undefined;
  #places = new Map<number, number>();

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
        next.x[place] = was === undefined ? next.goalX[place] : old.x[was];
        next.y[place] = was === undefined ? next.goalY[place] : old.y[was];
        const sameGoal =
          was !== undefined && old.goalX[was] === next.goalX[place] && old.goalY[was] === next.goalY[place];
        next.leftMs[place] = sameGoal ? old.leftMs[was] : GLIDE_MS;
      }
      return { zone, start, color: colorOf(zone.shard) };
    });
    this.columns = next;
    this.#places = places;
    const [[minX, maxX], [minY, maxY]] = [span(next.goalX), span(next.goalY)];
    this.bounds = place > 0 ? [minX, minY, maxX, maxY] : undefined;
  }

  /** One who is between two shards is in neither's answer, and must not blink. So a dot outlasts one frame. */
  #missedIn(fresh: Zone[]): Zone[] {
    const found = new Uint8Array(this.columns.dots.length);
    for (const { dots } of fresh) for (const dot of dots) found[this.#places.get(dot | 0) ?? -1] = 1;
    return this.patches.flatMap(({ zone, start }) => {
      const missed = (_: number, i: number): boolean => !found[start + i];
      if (zone.hosted === 0 || !fresh.some(({ shard }) => shard === zone.shard)) return [];
      const [dots, x, y] = [zone.dots.filter(missed), zone.x.filter(missed), zone.y.filter(missed)];
      return { shard: zone.shard, hosted: 0, barycenter: undefined, dots, x, y, links: new Uint32Array(0) };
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
    this.columns.x[place] = x;
    this.columns.y[place] = y;
  }

  nearestDot(to: Point, within: number): number | undefined {
    const { x, y, dots } = this.columns;
    let [best, least] = [-1, within];
    for (let i = 0; i < x.length; i++) {
      const distance = Math.hypot(x[i] - to.x, y[i] - to.y);
      if (distance < least) [best, least] = [i, distance];
    }
    return dots[best];
  }
}
