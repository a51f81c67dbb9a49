import { HALF_TURN, type Point, type StepArea, shapeOf, type WorldShape } from '@kiwano/geometry';
import { toSteps } from '@kiwano/protocol';
import type { Settings } from '@kiwano/runtime/pure';
import { TILE_CELLS } from '../tile.ts';

const QUARTER_TURN = HALF_TURN / 2;

/** Aligned cells. Cell 0, 0 has its least corner at the origin, and on the sphere the columns may run on past 180 degrees. */
export interface Grid {
  /** In steps. */
  cellSize: number;
  firstColumn: number;
  firstRow: number;
  columns: number;
  rows: number;
}

/** An avatar that learns nothing of anybody beyond its range. The position is in steps. */
export interface Eye extends Point {
  /** In hundredths of a unit or meter. */
  range: number;
}

/** Lays grids over areas. Their sizes of cell double from one to the next, so that many requests share each. */
export class Grids {
  readonly #sphere: boolean;
  readonly #shape: WorldShape;
  /** In hundredths of a unit or meter. */
  readonly #leastLength: number;
  /** In steps, as is the next. */
  readonly #leastSize: number;
  readonly #positionGrid: number;

  constructor({ geometry, densityCell, positionGrid = 0 }: Settings) {
    this.#sphere = geometry === 'sphere';
    this.#shape = shapeOf(geometry);
    this.#leastLength = Math.max(1, toSteps(densityCell), toSteps(positionGrid));
    this.#positionGrid = positionGrid ? this.#shape.gridSteps(toSteps(positionGrid)) : 1;
    // On the sphere, a cell divides a quarter turn. On the plane, each holds as many of the places that views show.
    this.#leastSize = this.#sphere
      ? QUARTER_TURN / 2 ** Math.max(0, Math.floor(Math.log2(this.#lengthOf(QUARTER_TURN) / this.#leastLength)))
      : Math.ceil(this.#leastLength / this.#positionGrid) * this.#positionGrid;
  }

  /** The finest grid that covers the area, or the part of it that is in the range of an avatar at `eye`. */
  over(area: StepArea, eye?: Eye): Grid {
    const unwrapped = area.minX > area.maxX ? { ...area, maxX: area.maxX + 2 * HALF_TURN } : area;
    const box = eye ? this.#clip(unwrapped, eye) : unwrapped;
    for (let cellSize = this.#leastSize; ; cellSize *= 2) {
      const grid = this.#lay(box, cellSize);
      if (grid.columns <= TILE_CELLS && grid.rows <= TILE_CELLS && this.#isWideEnough(grid)) return grid;
    }
  }

  /** The column as shards number it. */
  wrap(column: number, cellSize: number): number {
    const half = HALF_TURN / cellSize;
    return this.#sphere ? ((column + 3 * half) % (2 * half)) - half : column;
  }

  boundsOf({ cellSize, firstColumn, firstRow, columns, rows }: Grid): StepArea {
    return {
      minX: this.wrap(firstColumn, cellSize) * cellSize,
      minY: firstRow * cellSize,
      maxX: (this.wrap(firstColumn + columns - 1, cellSize) + 1) * cellSize,
      maxY: (firstRow + rows) * cellSize,
    };
  }

  /** Empties each cell in which somebody could be beyond the range of an avatar at `eye`. */
  hideBeyondRange({ cellSize, firstColumn, firstRow, columns }: Grid, counts: number[], eye: Eye): void {
    const reach = eye.range - Math.SQRT1_2 * this.#lengthOf(1) * (cellSize + this.#positionGrid);
    for (let cell = 0; cell < counts.length; cell++) {
      if (counts[cell] === 0) continue;
      const x = (this.wrap(firstColumn + (cell % columns), cellSize) + 0.5) * cellSize;
      const y = (firstRow + Math.floor(cell / columns) + 0.5) * cellSize;
      if (Math.sqrt(this.#shape.squaredDistance(eye.x, eye.y, x, y)) > reach) counts[cell] = 0;
    }
  }

  /** Of so many steps along y. */
  #lengthOf(steps: number): number {
    return Math.sqrt(this.#shape.squaredDistance(0, 0, 0, steps));
  }

  #lay({ minX, minY, maxX, maxY }: StepArea, cellSize: number): Grid {
    const columnOf = (x: number): number => Math.floor(x / cellSize);
    const rowOf = (y: number): number => columnOf(this.#sphere ? Math.min(y, QUARTER_TURN - 1) : y);
    const [firstColumn, firstRow] = [columnOf(minX), rowOf(minY)];
    const rows = rowOf(maxY) - firstRow + 1;
    const columns = columnOf(maxX) - firstColumn + 1;
    const around = this.#sphere ? (2 * HALF_TURN) / cellSize : Infinity;
    // A grid that began elsewhere would have the same longitude at both ends, and seem to have no width.
    if (columns >= around) return { cellSize, firstColumn: -around / 2, firstRow, columns: around, rows };
    return { cellSize, firstColumn, firstRow, columns, rows };
  }

  /** Toward a pole, cells narrow. Each is measured at its wider edge. */
  #isWideEnough({ cellSize, firstRow, rows }: Grid): boolean {
    if (!this.#sphere || cellSize >= QUARTER_TURN) return true;
    const y = Math.max(firstRow + rows - 1, -firstRow - 1) * cellSize;
    return Math.sqrt(this.#shape.squaredDistance(0, y, cellSize, y)) >= this.#leastLength;
  }

  /** An area that is wholly out of range stays as it is. */
  #clip(area: StepArea, { x, y, range }: Eye): StepArea {
    const height = range / this.#lengthOf(1);
    const [minY, maxY] = [Math.max(area.minY, y - height), Math.min(area.maxY, y + height)];
    const farthest = Math.min(Math.abs(y) + height, QUARTER_TURN);
    const width = this.#sphere ? height / Math.cos((Math.PI * farthest) / HALF_TURN) : height;
    if (minY > maxY) return area;
    if (this.#sphere && width >= HALF_TURN) return { ...area, minY, maxY };
    const pieces = (this.#sphere ? [x - 2 * HALF_TURN, x, x + 2 * HALF_TURN] : [x])
      .map((center) => ({ minX: Math.max(area.minX, center - width), maxX: Math.min(area.maxX, center + width) }))
      .filter(({ minX, maxX }) => minX <= maxX);
    if (pieces.length === 0) return area;
    return { minY, maxY, ...(pieces.length === 1 ? pieces[0] : { minX: x - width, maxX: x + width }) };
  }
}
