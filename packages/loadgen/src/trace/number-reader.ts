import type { Separator } from './cells.ts';
import { quote, TraceError } from './trace.ts';

const NUMBER = /^[-+]?(?:\d+(?:[.,]\d*)?|[.,]\d+)(?:e[-+]?\d+)?$/i;
const GROUPED = /^[-+]?\d{1,3}(?:[., '’]\d{3})+(?:[.,]\d+)?$/;
const MAYBE_THOUSANDS = /^[-+]?[1-9]\d{0,2},\d{3}$/;

/** Full-width digits and the typographic minus, as ASCII. */
export function plain(cell: string): string {
  return /^[ -~]*$/.test(cell) ? cell : cell.normalize('NFKC').replaceAll('−', '-');
}

export function isNumber(cell: string): boolean {
  return NUMBER.test(plain(cell));
}

interface Sighting {
  cell: string;
  row: number;
}

/**
 * Reads the numbers of one file. Their decimal mark is a point or a comma, and the same throughout:
 * where both occur, one of them may group thousands, and that is not guessed.
 */
export class NumberReader {
  #point: Sighting | undefined;
  #comma: Sighting | undefined;
  #commaIsDecimal: boolean;

  constructor(separator: Separator) {
    // Semicolons are what spreadsheets write where the comma is the decimal mark.
    this.#commaIsDecimal = separator === ';';
  }

  read(cell: string, column: string, row: number): number {
    const text = plain(cell);
    if (!NUMBER.test(text)) {
      if (cell === '') throw new TraceError(`${column} is empty`, row);
      const cause = GROUPED.test(text) ? 'save it without thousands separators' : 'not a number';
      throw new TraceError(`${column} is ${quote(cell)}: ${cause}`, row);
    }
    if (text.includes('.')) this.#point ??= { cell, row };
    if (text.includes(',')) {
      this.#comma ??= { cell, row };
      this.#commaIsDecimal ||= !MAYBE_THOUSANDS.test(text);
    }
    const value = Number(text.replace(',', '.'));
    if (!Number.isFinite(value)) throw new TraceError(`${column} is ${quote(cell)}: too large`, row);
    return value;
  }

  /** Throws unless the file as a whole shows what its commas mean. */
  finish(): void {
    if (!this.#comma) return;
    const { cell, row } = this.#comma;
    if (this.#point) {
      const other = `${quote(this.#point.cell)} in row ${this.#point.row}`;
      throw new TraceError(`${quote(cell)} has a comma and ${other} a point; use one decimal mark and no other`, row);
    }
    if (!this.#commaIsDecimal) {
      throw new TraceError(`the comma in ${quote(cell)} may mark decimals or thousands; use decimal points`, row);
    }
  }
}
