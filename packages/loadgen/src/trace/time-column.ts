import { dateReader } from './dates.ts';
import { isNumber, type NumberReader, plain } from './number-reader.ts';
import { DEFAULT_FPS, quote, type TimeUnit, type TraceClock, TraceError, type TraceOptions } from './trace.ts';

const UNIT_MS: Record<TimeUnit, number> = { s: 1000, ms: 1, us: 1e-3, ns: 1e-6, days: 86_400_000 };

/** Unix times since 1973 in these units start here. As seconds they would lie beyond the year 5000. */
const UNIX_TIMES: [least: number, unit: TimeUnit][] = [
  [1e17, 'ns'],
  [1e14, 'us'],
  [1e11, 'ms'],
];

/** A spreadsheet's day numbers from 1982 to 2064. Seconds since midnight pass through the same range. */
const SERIAL_DAYS = { least: 30_000, most: 60_000 };

/** Whether a date's value is a time of day alone, which a time zone may shift by up to a day. */
const lacksDay = (ms: number): boolean => Math.abs(ms) < 2 * UNIT_MS.days;

export interface TimeColumnOptions extends Pick<TraceOptions, 'fps' | 'timeUnit'> {
  name: string;
  frames: boolean;
  statedFps: number | undefined;
}

/** Collects the cells of the time or frame column. What they mean may be known only when all are in. */
export class TimeColumn {
  statedUnit: TimeUnit | undefined;
  readonly #options: TimeColumnOptions;
  readonly #numbers: NumberReader;
  /** Numbers as written, or dates read day first. */
  readonly #values: number[] = [];
  readonly #monthFirst: number[] = [];
  readonly #dateReaders = [dateReader('d M yyyy'), dateReader('M d yyyy')];
  #first: { cell: string; row: number; dates: boolean } | undefined;
  /** The first date that is not the same distance from the column's first in both orders. */
  #doubt: { cell: string; row: number } | undefined;

  constructor(options: TimeColumnOptions, numbers: NumberReader) {
    this.#options = options;
    this.#numbers = numbers;
  }

  accepts(cell: string): boolean {
    return isNumber(cell) || this.#dateReaders.some((read) => !Number.isNaN(read(plain(cell))));
  }

  add(cell: string, row: number): void {
    const { name, frames } = this.#options;
    this.#first ??= { cell, row, dates: !frames && /\d[-/:. ]/.test(plain(cell)) && !isNumber(cell) };
    if (!this.#first.dates) {
      this.#values.push(this.#numbers.read(cell, name, row));
      return;
    }
    const [dayFirst, monthFirst] = this.#dateReaders.map((read) => read(plain(cell)));
    if (Number.isNaN(dayFirst) && Number.isNaN(monthFirst)) {
      throw new TraceError(`${name} is ${quote(cell)}: not a time such as 12.5, 10:00:12 or 2024-01-31 10:00:12`, row);
    }
    this.#values.push(dayFirst);
    this.#monthFirst.push(monthFirst);
    if (lacksDay(dayFirst) !== lacksDay(this.#values[0])) {
      throw new TraceError(`${name} is ${quote(cell)}, unlike ${quote(this.#first.cell)}: only one has a date`, row);
    }
    const gap = dayFirst - this.#values[0] - (monthFirst - this.#monthFirst[0]);
    if (!(Math.abs(gap) < 1)) this.#doubt ??= { cell, row };
  }

  /** Milliseconds since the earliest row, for each cell. There must be one. */
  finish(): { timeMs: Float64Array; clock: TraceClock } {
    const values = this.#first?.dates ? this.#dates() : this.#values;
    const least = values.reduce((a, b) => Math.min(a, b));
    const most = values.reduce((a, b) => Math.max(a, b));
    const clock = this.#clock(least, most);
    const unitMs = clock.kind === 'frames' ? 1000 / clock.fps : clock.kind === 'numbers' ? UNIT_MS[clock.unit] : 1;
    if (!Number.isFinite((most - least) * unitMs)) throw new TraceError(`${this.#options.name} spans too long a time`);
    return { timeMs: Float64Array.from(values, (value) => (value - least) * unitMs), clock };
  }

  #dates(): number[] {
    const possible = [this.#values, this.#monthFirst].filter((values) => !values.some(Number.isNaN));
    if (!this.#doubt || possible.length === 1) return possible[0];
    const { cell, row } = this.#doubt;
    throw new TraceError(`${quote(cell)} may have its day or its month first; write dates as 2024-01-31`, row);
  }

  #clock(least: number, most: number): TraceClock {
    const { name, frames, fps, statedFps, timeUnit } = this.#options;
    if (frames && fps !== undefined) return { kind: 'frames', fps, source: 'flag' };
    if (frames) return { kind: 'frames', fps: statedFps ?? DEFAULT_FPS, source: statedFps ? 'file' : 'default' };
    if (this.#first?.dates) return { kind: 'dates' };
    if (timeUnit) return { kind: 'numbers', unit: timeUnit, source: 'flag' };
    if (this.statedUnit) return { kind: 'numbers', unit: this.statedUnit, source: 'file' };
    const unix = UNIX_TIMES.find(([from]) => least >= from);
    if (unix) return { kind: 'numbers', unit: unix[1], source: 'magnitude' };
    // A clock that counts seconds runs for a while and in whole milliseconds, which fractions of a day seldom do.
    const wholeMs = (value: number): boolean => Math.abs(value * 1000 - Math.round(value * 1000)) < 1e-4;
    const likeSeconds = most - least >= 2 && !/date|stamp/i.test(name) && this.#values.every(wholeMs);
    if (least > SERIAL_DAYS.least && most < SERIAL_DAYS.most && !likeSeconds) {
      const cause = `${name} is ${least}, which may be a spreadsheet's date or seconds; set --time-unit to days or s`;
      throw new TraceError(cause, this.#first?.row);
    }
    return { kind: 'numbers', unit: 's', source: 'default' };
  }
}
