import { stripVTControlCharacters } from 'node:util';
import { checkId, LIMITS } from '@kiwano/protocol';
import { forEachRow } from './cells.ts';
import { namesLengthUnit, timeUnitOf } from './column-names.ts';
import { positionReader } from './coordinates.ts';
import type { Layout } from './layout.ts';
import { NumberReader } from './number-reader.ts';
import { TimeColumn } from './time-column.ts';
import { label, quote, TraceError, type TraceOptions, type TraceSummary } from './trace.ts';

/** Reading takes about 350 bytes and 10 µs a row. */
const MAX_ROWS = 2_000_000;

/** The sample has the first rows, and a share of the rest in case the file is sorted by avatar. */
const SAMPLE = { first: 2000, thenEvery: 199 };

/** Far above any id, time or number. Normalizing text and matching dates take the square of a cell's length. */
const MAX_CELL_LENGTH = 1024;

/** What a row of units has under a column without one, and what underlines a header. */
const NO_UNIT = /^[-–—=[\]]*$/;

const MISSING = /^(?:|nan|na|n\/a|null|none)$/i;
const TOTAL = /^(?:(?:grand |sub)?totals?|average):?$/i;

/** The rows in the order of the file. `row` is the line that each came from. */
export interface Rows {
  ids: string[];
  avatar: number[];
  timeMs: Float64Array;
  x: number[];
  y: number[];
  row: number[];
  /** All the cells of some rows, by their index in these arrays. */
  samples: Map<number, string[]>;
  summary: Omit<TraceSummary, 'rows' | 'rowsSharingTime'>;
}

export function readRows(layout: Layout, options: TraceOptions): Rows {
  const { names, columns, separator, frames, statedFps } = layout;
  const nameOf = (column: number): string => label(names[column] ?? '') || `column ${column + 1}`;
  const [idName, timeName] = [columns.id, columns.time].map((at) => (at === undefined ? at : nameOf(at)));
  const named = { x: nameOf(columns.x), y: nameOf(columns.y) };
  const numbers = new NumberReader(separator);
  const readPosition = positionReader(named, numbers, options);
  const times = timeName ? new TimeColumn({ ...options, name: timeName, frames, statedFps }, numbers) : undefined;
  if (times) times.statedUnit = timeUnitOf(names[columns.time ?? -1] ?? '');
  const avatars = new Map<string, number>();
  const rows: Pick<Rows, 'avatar' | 'x' | 'y' | 'row' | 'samples'> = {
    avatar: [],
    x: [],
    y: [],
    row: [],
    samples: new Map(),
  };
  let width = names.length;
  let rowsWithoutPosition = 0;

  forEachRow(layout.body, separator, layout.firstRow, (cells: string[], row: number): void => {
    const [id = '', time = '', x = '', y = ''] = [columns.id, columns.time, columns.x, columns.y].map(
      (at) => cells[at ?? -1],
    );
    const long = [id, time, x, y].find((cell) => cell.length > MAX_CELL_LENGTH);
    if (long) throw new TraceError(`${quote(long)} has over ${MAX_CELL_LENGTH} characters; is a quote astray?`, row);
    // Files joined end to end repeat their header.
    if (x === names[columns.x] && y === names[columns.y]) return;
    // A row of units may follow the header.
    if (
      rows.row.length === 0 &&
      (id === '' || namesLengthUnit(x, options) || (NO_UNIT.test(id) && NO_UNIT.test(x))) &&
      !/\d/.test(x + y + time)
    ) {
      if (!times) return;
      times.statedUnit = timeUnitOf(time) ?? times.statedUnit;
      if (frames || !/\p{L}/u.test(time) || timeUnitOf(time)) return;
      throw new TraceError(`${timeName} is in ${quote(time)}, an unknown unit; convert it to seconds`, row);
    }
    // Simulators write a time and nothing else for a step in which nobody is present.
    const emptyStep = cells.length === 1 && times?.accepts(time);
    // Without a header, only blanks need a width: there a missing cell shifts the others.
    if (!emptyStep) width ||= separator === ' ' ? cells.length : Number.POSITIVE_INFINITY;
    if (!emptyStep && (cells.length > width || (cells.length < width && (separator === ' ' || cells.length === 1)))) {
      const hint = separator === ',' && cells.length > width ? '; is a comma unquoted?' : '';
      throw new TraceError(`${cells.length} cell${cells.length === 1 ? '' : 's'} in a table of ${width}${hint}`, row);
    }
    if (MISSING.test(x) && MISSING.test(y)) {
      rowsWithoutPosition++;
      return;
    }
    if (rows.row.length === MAX_ROWS) throw new TraceError(`a trace may have at most ${MAX_ROWS} rows`, row);
    if (TOTAL.test(id) || TOTAL.test(cells[0])) throw new TraceError('this is a row of totals; remove it', row);
    // Ids that look the same are the same.
    const key = !idName
      ? times
        ? 'track'
        : `row ${row}`
      : stripVTControlCharacters(id).replaceAll('\0', '').normalize('NFC');
    if (!avatars.has(key)) {
      if (key === '') throw new TraceError(`${idName} is empty`, row);
      const problem = checkId(key, LIMITS);
      if (problem) throw new TraceError(`${idName} is ${quote(id)}: an id ${problem}`, row);
      avatars.set(key, avatars.size);
    }
    times?.add(time, row);
    const index = rows.row.length;
    if (index < SAMPLE.first || index % SAMPLE.thenEvery === 0) rows.samples.set(index, cells);
    rows.avatar.push(avatars.get(key) as number);
    const position = readPosition(x, y, row);
    rows.x.push(position[0]);
    rows.y.push(position[1]);
    rows.row.push(row);
  });

  if (rows.row.length === 0) throw new TraceError('no row with a position follows the header', layout.firstRow - 1);
  numbers.finish();
  const { timeMs, clock } = times?.finish() ?? { timeMs: new Float64Array(rows.row.length), clock: { kind: 'still' } };
  const axes = options.geometry === 'sphere' ? { lat: named.y, lng: named.x } : named;
  return {
    ...rows,
    ids: [...avatars.keys()],
    timeMs,
    summary: { rowsWithoutPosition, columns: { id: idName, time: timeName, ...axes }, clock },
  };
}
