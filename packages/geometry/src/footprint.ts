import type { Outline } from './outline.ts';

/** One bit of a word for each column. */
const CELLS = 32;

/** Which cells of a grid over a box some outlines touch. It rules most places out with a few word operations. */
export class Footprint {
  readonly #rows = new Int32Array(CELLS);
  readonly #minX: number;
  readonly #minY: number;
  readonly #scaleX: number;
  readonly #scaleY: number;

  constructor([minX, minY, maxX, maxY]: readonly number[], outlines: Outline[]) {
    this.#minX = minX;
    this.#minY = minY;
    this.#scaleX = CELLS / (maxX - minX || 1);
    this.#scaleY = CELLS / (maxY - minY || 1);
    for (const { boxes } of outlines) {
      for (let at = 0; at < boxes.length; at += 4) {
        const columns = this.#columns(boxes[at], boxes[at + 2]);
        for (let row = this.#row(boxes[at + 1]), last = this.#row(boxes[at + 3]); row <= last; row++)
          this.#rows[row] |= columns;
      }
    }
  }

  /** False only if the box surely meets none of the outlines. The cells at the rim reach out without end. */
  mayMeet(box: Float64Array): boolean {
    let touched = 0;
    for (let row = this.#row(box[1]), last = this.#row(box[3]); row <= last; row++) touched |= this.#rows[row];
    return (touched & this.#columns(box[0], box[2])) !== 0;
  }

  #row(y: number): number {
    return cellOf((y - this.#minY) * this.#scaleY);
  }

  #columns(fromX: number, toX: number): number {
    return (
      (-1 << cellOf((fromX - this.#minX) * this.#scaleX)) &
      (-1 >>> (CELLS - 1 - cellOf((toX - this.#minX) * this.#scaleX)))
    );
  }
}

function cellOf(scaled: number): number {
  return scaled >= CELLS ? CELLS - 1 : scaled > 0 ? scaled | 0 : 0;
}
