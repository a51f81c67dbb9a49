import type { Point } from '../feed.ts';
import { easing } from './camera.ts';
import type { Patch } from './crowd.ts';
import { NIGHT } from './palette.ts';
import type { Pen } from './pen.ts';
import { type Surface, toward } from './surface.ts';

const EASE_MS = 450;

/** The zones' barycenters, each easing toward its shard's latest. */
export class Barycenters {
  #marks = new Map<string, { color: string; shown: Point; goal: Point }>();

  update(patches: Patch[]): void {
    const before = this.#marks;
    this.#marks = new Map();
    for (const { zone, color } of patches) {
      const { shard, barycenter: goal } = zone;
      if (goal) this.#marks.set(shard, { color, goal, shown: before.get(shard)?.shown ?? { ...goal } });
    }
  }

  advance(elapsedMs: number, surface: Surface): void {
    const share = easing(elapsedMs, EASE_MS);
    for (const mark of this.#marks.values()) mark.shown = toward(surface, mark.shown, mark.goal, share);
  }

  draw(pen: Pen): void {
    for (const { shown, color } of this.#marks.values()) {
      pen.circle(shown, 15).paint({ fill: color, alpha: 0.18 });
      pen.circle(shown, 8).paint({ fill: NIGHT }, { stroke: color, width: 2.5 });
      pen.circle(shown, 2.5).paint({ fill: color });
    }
  }
}
