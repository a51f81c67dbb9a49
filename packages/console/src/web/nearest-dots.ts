import type { Camera } from './camera.ts';
import type { Crowd } from './crowd.ts';

/** For each node of a grid over the screen, the nearest dot. Nodes are numbered row by row, and all is in cells. */
export class NearestDots {
  columns = 0;
  rows = 0;
  /** A place in the crowd, or -1. */
  dot = new Int32Array(0);
  squaredDistance = new Float64Array(0);
  #x = new Float64Array(0);
  #y = new Float64Array(0);

  update(crowd: Crowd, camera: Camera, cellPixels: number): void {
    const { screenX: x, screenY: y } = crowd.columns;
    const [columns, rows] = [camera.width, camera.height].map((pixels) => Math.ceil(pixels / cellPixels) + 1);
    Object.assign(this, { columns, rows });
    if (this.dot.length !== columns * rows)
      [this.dot, this.squaredDistance] = [new Int32Array(columns * rows), new Float64Array(columns * rows)];
    if (this.#x.length < x.length) [this.#x, this.#y] = [new Float64Array(x.length), new Float64Array(x.length)];
    this.dot.fill(-1);
    this.squaredDistance.fill(Infinity);

    // Each dot is offered to the node beside it, and one beyond the screen to a node on its edge.
    for (let i = 0; i < x.length; i++) {
      if (Number.isNaN(x[i])) continue;
      this.#x[i] = x[i] / cellPixels;
      this.#y[i] = y[i] / cellPixels;
      const column = Math.min(columns - 1, Math.max(0, Math.round(this.#x[i])));
      this.#offer(column, Math.min(rows - 1, Math.max(0, Math.round(this.#y[i]))), i);
    }
    this.#sweep(1);
    this.#sweep(-1);
  }

  squaredDistanceTo(column: number, row: number, dot: number): number {
    const dx = this.#x[dot] - column;
    const dy = this.#y[dot] - row;
    return dx * dx + dy * dy;
  }

  /** Down or up the screen: each node takes the best dot of the row before, and then of the nodes on either side. */
  #sweep(step: 1 | -1): void {
    const { columns, rows, dot } = this;
    for (let row = step > 0 ? 1 : rows - 2; row >= 0 && row < rows; row += step) {
      const first = row * columns;
      for (let column = 0; column < columns; column++) {
        this.#offer(column, row, dot[first - step * columns + column]);
        if (column > 0) this.#offer(column, row, dot[first + column - 1]);
      }
      for (let column = columns - 2; column >= 0; column--) this.#offer(column, row, dot[first + column + 1]);
    }
  }

  #offer(column: number, row: number, dot: number): void {
    const node = row * this.columns + column;
    if (dot < 0 || dot === this.dot[node]) return;
    const squaredDistance = this.squaredDistanceTo(column, row, dot);
    if (squaredDistance >= this.squaredDistance[node]) return;
    this.dot[node] = dot;
    this.squaredDistance[node] = squaredDistance;
  }
}
