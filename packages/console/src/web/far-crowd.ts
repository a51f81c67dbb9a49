import type { Avatar, Density } from '@kiwano/client';
import { UNITS_A_DEGREE } from '@kiwano/loadgen/tangent';
import { internalArea, type Position } from '@kiwano/protocol';
import type { Camera } from './camera.ts';
import { onChange } from './on-change.ts';
import { FAR, NIGHT } from './palette.ts';
import type { Pen } from './pen.ts';

/** A narrower cell has no room for its count. */
const LABELED_CELL_PIXELS = 36;

interface Source extends Pick<Avatar<unknown, unknown, Position>, 'watchDensity'> {
  on(event: 'density', listener: (grid: Density<Position>) => void): unknown;
  on(event: 'close', listener: () => void): unknown;
}

/** The counts of those whom a player or a spectator does not see one by one, for the ground on the screen. */
export class FarCrowd {
  #grid: Density<Position> | undefined;

  /** Until the source closes, it asks again as the screen moves, and for nothing while `wanted` says no. */
  follow(source: Source, camera: Camera, wanted: () => boolean = () => true): void {
    source.on('density', (grid) => {
      this.#grid = wanted() ? grid : undefined;
    });
    const stop = onChange(
      () => (wanted() ? camera.publicArea : null),
      (area) => {
        source.watchDensity(area);
        if (!area) this.#grid = undefined;
      },
    );
    source.on('close', () => {
      stop();
      this.#grid = undefined;
    });
  }

  clear(): void {
    this.#grid = undefined;
  }

  draw(pen: Pen): void {
    if (!this.#grid) return;
    const { context, camera } = pen;
    const { columns, rows, counts } = this.#grid;
    const { minX, minY, maxX, maxY } = internalArea(this.#grid.area);
    const width = (maxX - minX + (maxX <= minX ? 360 * UNITS_A_DEGREE : 0)) / columns;
    const height = (maxY - minY) / rows;
    const most = Math.max(...counts);
    for (const [cell, count] of counts.entries()) {
      if (count === 0) continue;
      const [x, y] = [minX + width * (cell % columns), minY + height * Math.floor(cell / columns)];
      const corners = [0, 1, 3, 2].map((bits) =>
        camera.toScreen({ x: x + width * (bits & 1), y: y + height * (bits >> 1) }),
      );
      // The canvas passes over a corner that is behind the horizon.
      for (const corner of corners) context.lineTo(corner.x, corner.y);
      context.closePath();
      pen.paint({ fill: FAR, alpha: 0.05 + 0.25 * Math.sqrt(count / most) }, { stroke: NIGHT, alpha: 0.5 });
      if (corners[1].x - corners[0].x > LABELED_CELL_PIXELS) pen.note(corners[0], count.toLocaleString('en'), 0.6);
    }
  }
}
