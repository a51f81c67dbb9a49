import { label, TraceError } from './trace.ts';

/** A row with all its cells. `avatar` is 0 throughout a file without ids. */
export interface SampleRow {
  cells: string[];
  avatar: number;
  timeMs: number;
  x: number;
  y: number;
}

const CLOCK_NAME = /time(?!.?zone)|date|epoch|frame/i;
const CLOCK_CELL = /\d:\d\d|^\d{4}-\d\d-\d\d|^1\d{9}/;

/** Joins the rows that share a key into paths. On a smooth path, one step is clearly shorter than two. */
function paths(rows: SampleRow[], column = -1): { count: number; length: number; smooth: boolean } {
  const latest = new Map<string, SampleRow[]>();
  let [length, oneStep, twoSteps] = [0, 0, 0];
  for (const row of rows) {
    const key = `${row.avatar} ${row.cells[column]}`;
    const before = latest.get(key) ?? [];
    const [one = 0, two] = before.map(({ x, y }) => Math.hypot(row.x - x, row.y - y));
    length += one;
    if (two !== undefined) [oneStep, twoSteps] = [oneStep + one, twoSteps + two];
    latest.set(key, [row, ...before.slice(0, 1)]);
  }
  return { count: latest.size, length, smooth: oneStep < 0.8 * twoSteps };
}

export const isSmooth = (rows: SampleRow[]): boolean => paths(rows).smooth;

const flag = (role: string, names: string[], column: number): string =>
  `--${role}-column ${names[column] ? JSON.stringify(label(names[column])) : column + 1}`;

/** Throws if the rows jump between several tracks that an unused column tells apart. They are in order of time. */
export function checkIds(rows: SampleRow[], names: string[], unused: number[]): void {
  const { length } = paths(rows);
  const id = unused.find((column) => {
    const split = paths(rows, column);
    return split.count <= rows.length / 2 && split.length < length / 3;
  });
  if (id !== undefined) throw new TraceError(`the rows jump between several tracks; give ${flag('id', names, id)}`);
}

/** Throws if rows without ids and times follow tracks, and an unused column looks like their clock. */
export function checkStill(rows: SampleRow[], names: string[], unused: number[]): void {
  const [{ cells: first }] = rows;
  const clock = unused.find(
    (at) =>
      (CLOCK_NAME.test(names[at] ?? '') || CLOCK_CELL.test(first[at] ?? '')) &&
      rows.some(({ cells }) => cells[at] !== first[at] && /\d/.test(cells[at] ?? '')),
  );
  if (clock === undefined) return;
  const id = [...unused.filter((at) => at !== clock), -1].find((column) => {
    const { count, smooth } = paths(rows, column);
    return smooth && count <= rows.length / 2;
  });
  if (id === undefined) return;
  const flags = `${flag('time', names, clock)}${id < 0 ? '' : ` ${flag('id', names, id)}`}`;
  throw new TraceError(
    `the rows look like movement; give ${flags}, or for a still crowd an --id-column without repeats`,
  );
}
