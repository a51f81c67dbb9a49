import type { Geometry } from '@kiwano/geometry';

export const TIME_UNITS = ['s', 'ms', 'us', 'ns', 'days'] as const;

export type TimeUnit = (typeof TIME_UNITS)[number];

/** The rate of frames when neither the file nor the caller states one. */
export const DEFAULT_FPS = 20;

/** A column is given by its name, or by its number counted from 1. */
export interface TraceOptions {
  geometry?: Geometry;
  idColumn?: string;
  timeColumn?: string;
  frameColumn?: string;
  xColumn?: string;
  yColumn?: string;
  /** On the sphere, these two stand for `xColumn` and `yColumn`. */
  lngColumn?: string;
  latColumn?: string;
  fps?: number;
  timeUnit?: TimeUnit;
  /** World units, or degrees, to one unit of the file. */
  scale?: number;
}

/** How the time column was understood, and who said so. */
export type TraceClock =
  | { kind: 'frames'; fps: number; source: 'flag' | 'file' | 'default' }
  | { kind: 'numbers'; unit: TimeUnit; source: 'flag' | 'file' | 'magnitude' | 'default' }
  | { kind: 'dates' }
  | { kind: 'still' };

/** What a report says about a trace, so that nothing is assumed in silence. */
export interface TraceSummary {
  rows: number;
  /** Rows left out because both coordinates are missing, as when a tracker loses somebody. */
  rowsWithoutPosition: number;
  /** Rows that have the time of the same avatar's previous row, because the clock is coarse. */
  rowsSharingTime: number;
  /** A still crowd has no time. Without an id it has one avatar per row, and a moving trace has one in all. */
  columns: { id?: string; time?: string } & ({ x: string; y: string } | { lat: string; lng: string });
  clock: TraceClock;
}

/** Rows in the order of time, which starts at 0. `avatar` indexes `ids`. Positions are in world units. */
export interface Trace {
  ids: string[];
  avatar: Uint32Array;
  timeMs: Float64Array;
  x: Float64Array;
  y: Float64Array;
  summary: TraceSummary;
}

/** A file that cannot be read. The message is one line; rows are counted as an editor counts lines. */
export class TraceError extends Error {
  override name = 'TraceError';

  constructor(cause: string, row?: number) {
    super(printable(row === undefined ? cause : `row ${row}: ${cause}`));
  }
}

/** A file's control characters must neither break a line nor drive the terminal. */
function printable(text: string): string {
  return text.replace(/[\p{Cc}\u2028\u2029]/gu, (odd) => `\\u${odd.charCodeAt(0).toString(16).padStart(4, '0')}`);
}

function shorten(text: string): string {
  return text.length > 40 ? `${text.slice(0, 40)}…` : text;
}

/** A column's name as errors and reports show it. */
export function label(name: string): string {
  return printable(shorten(name.replace(/\s+/g, ' ')));
}

/** A cell as an error shows it: short, and on one line. */
export function quote(cell: string): string {
  return JSON.stringify(shorten(cell));
}
