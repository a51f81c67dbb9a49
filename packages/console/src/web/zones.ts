import type { Point, Zone } from '../feed.ts';
import { easing } from './camera.ts';
import type { Patch } from './crowd.ts';

/** An outline has one corner for each, so that it can turn into the next. */
export const BEARINGS: Point[] = Array.from({ length: 48 }, (_, i) => ({
  x: Math.cos((i * Math.PI) / 24),
  y: Math.sin((i * Math.PI) / 24),
}));

const MORPH_MS = 350;

export interface Shape {
  color: string;
  /** The barycenter, then the zone's farthest avatar on each bearing. */
  shown: Point[];
  goal: Point[];
}

function farthest({ x, y }: Zone, { x: alongX, y: alongY }: Point): Point {
  let best = 0;
  for (let i = 0, most = -Infinity; i < x.length; i++) {
    const reach = x[i] * alongX + y[i] * alongY;
    if (reach <= most) continue;
    best = i;
    most = reach;
  }
  return { x: x[best], y: y[best] };
}

/** The outlines and barycenters of the zones, each easing toward its latest. */
export class Zones {
  shapes = new Map<string, Shape>();

  update(patches: Patch[]): void {
    const shapes = new Map<string, Shape>();
    for (const { zone, color } of patches) {
      if (!zone.barycenter || zone.dots.length === 0) continue;
      const goal = [zone.barycenter, ...BEARINGS.map((bearing) => farthest(zone, bearing))];
      shapes.set(zone.shard, { color, goal, shown: this.shapes.get(zone.shard)?.shown ?? goal });
    }
    this.shapes = shapes;
  }

  advance(elapsedMs: number): void {
    const share = easing(elapsedMs, MORPH_MS);
    for (const shape of this.shapes.values()) {
      const { shown, goal } = shape;
      shape.shown = shown.map(({ x, y }, i) => ({ x: x + (goal[i].x - x) * share, y: y + (goal[i].y - y) * share }));
    }
  }
}
