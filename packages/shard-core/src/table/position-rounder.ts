import { shapeOf } from '@kiwano/geometry';
import { type PackedNeighbor, toSteps } from '@kiwano/protocol';
import type { ShardSettings } from '../settings.ts';
import type { Avatar } from './avatar.ts';

/** How others see a position: without its tie-break offset, and on a coarser grid if the world has one. */
export class PositionRounder {
  readonly #grid: number;

  constructor({ geometry, positionGrid }: ShardSettings) {
    this.#grid = positionGrid ? shapeOf(geometry).gridSteps(toSteps(positionGrid)) : 0;
  }

  show(steps: number): number {
    // Unlike Math.round, this takes no branch on the fraction, which the offset makes a coin toss.
    const exact = Math.floor(steps + 0.5);
    return this.#grid > 1 ? Math.floor(exact / this.#grid + 0.5) * this.#grid : exact;
  }

  neighbor({ id, x, y, z, heading, state, trusted }: Avatar): PackedNeighbor {
    return { id, x: this.show(x), y: this.show(y), z, heading, state, trusted };
  }
}
