import { COMMENT, SEPARATORS, type Separator, splitLine } from './cells.ts';
import { columnOption, findColumns, ROLES, type Role } from './column-names.ts';
import { quote, TraceError, type TraceOptions } from './trace.ts';

/** Titles, comments and the header must lie within this many lines of the top. */
const MAX_HEAD_LINES = 200;

/** A longer line is no header, and splitting it in every way would take long. */
const MAX_HEADER_LENGTH = 16_384;

/** Where the table is in a file, and which column is which. */
export interface Layout {
  /** Empty in a file without a header. */
  names: string[];
  columns: Record<'id' | 'time' | 'x' | 'y', number>;
  /** Whether the time column counts frames. */
  frames: boolean;
  statedFps: number | undefined;
  separator: Separator;
  /** The number of the first line below the header, and the text from there on. */
  firstRow: number;
  body: string;
}

interface Header {
  row: number;
  names: string[];
  separator: Separator;
  found: Record<Role, number[]>;
  missing: Role[];
}

export function findLayout(text: string, options: TraceOptions): Layout {
  const lines = text.split('\n', MAX_HEAD_LINES);
  const header = findHeader(lines, options);
  const numbered = ROLES.every((role) => /^\d*$/.test(columnOption(options, role) ?? ''));
  const named = header.missing.length === 0 && header.names.some((name) => /^\p{L}/u.test(name));
  if (header.missing.length > 0) throw missingColumn(header, options);
  // With every column given by number, the first row is a header only if its x is no number.
  const headless = numbered && (!named || /^[-+−.]?\d/.test(header.names[header.found.x[0]]));
  const skipped = headless ? header.row - 1 : header.row;
  const firstData = lines.findIndex((line, at) => at >= skipped && isData(line));
  const statedFps = options.fps === undefined ? findFps(lines.slice(0, Math.max(firstData, skipped))) : undefined;
  const { time, frame } = header.found;
  // With both, frames are the finer clock, but only if their rate is known.
  const frames = time.length === 0 || (frame.length > 0 && (options.fps ?? statedFps) !== undefined);
  const column = (role: Role): number => onlyColumn(header, role);
  return {
    names: headless ? [] : header.names,
    columns: { id: column('id'), time: column(frames ? 'frame' : 'time'), x: column('x'), y: column('y') },
    frames,
    statedFps,
    separator: separatorOf(lines[firstData] ?? '', header),
    firstRow: skipped + 1,
    body: text.slice(lines.slice(0, skipped).reduce((length, line) => length + line.length + 1, 0)),
  };
}

function isData(line: string): boolean {
  return line.search(COMMENT) < 0 && /[\p{L}\p{N}]/u.test(line);
}

/** The first line that names every column, or else the one that comes closest. */
function findHeader(lines: string[], options: TraceOptions): Header {
  // Column numbers fit any line that is wide enough, a comment's prose too.
  const byNumber = ['x', 'y'] as const;
  const anyLineFits = byNumber.every((role) => /^\d+$/.test(columnOption(options, role) ?? ''));
  let best: Header | undefined;
  for (const [at, line] of lines.entries()) {
    if (line.length > MAX_HEADER_LENGTH || line.trim() === '') continue;
    const readings = SEPARATORS.map((separator) => readHeader(line, at + 1, separator, options));
    for (const header of readings) {
      if (anyLineFits && !isData(line) && findColumns(header.names, 'x', {}).length === 0) continue;
      const whole = header.missing.length === 0;
      // A comment that lists the columns gives way to a real header below it.
      if (whole && isData(line) && (!best || best.missing.length > 0 || !anyLineFits)) return header;
      if (!best || rank(header) > rank(best)) best = header;
    }
  }
  if (!best) throw new TraceError(`no table starts in the first ${MAX_HEAD_LINES} lines`);
  return best;
}

function rank({ missing, names }: Header): number {
  return -2 * missing.length + (names.length > 1 ? 1 : 0);
}

function readHeader(line: string, row: number, separator: Separator, options: TraceOptions): Header {
  let bare = line.replace(COMMENT, '').replace(/^\s*(?:columns|fields|format)\s*:/i, '');
  // Between blanks, the unit in `x [m]` is no column of its own.
  if (separator === ' ') bare = bare.replace(/(?<=\S)\s+(?=[[(])/g, '');
  const names = splitLine(bare, separator);
  const entries = ROLES.map((role) => [role, findColumns(names, role, options)]);
  const found = Object.fromEntries(entries) as Header['found'];
  const clock: Role = options.frameColumn === undefined ? 'time' : 'frame';
  const has = (role: Role): boolean => (role === clock ? [...found.time, ...found.frame] : found[role]).length > 0;
  return { row, names, separator, found, missing: (['id', clock, 'x', 'y'] as const).filter((role) => !has(role)) };
}

function missingColumn({ row, names, missing }: Header, options: TraceOptions): TraceError {
  const among = `among ${names.slice(0, 12).map(quote).join(', ')}${names.length > 12 ? '…' : ''}`;
  const flagged = missing.find((role) => columnOption(options, role) !== undefined);
  if (flagged) {
    return new TraceError(`--${flagged}-column ${quote(columnOption(options, flagged) ?? '')} is not ${among}`, row);
  }
  const what = missing.map((role) => (role === 'time' ? 'time or frame' : role)).join(', ');
  const flags = missing.map((role) => (role === 'time' ? '--time-column or --frame-column' : `--${role}-column`));
  return new TraceError(`no column for ${what} ${among}; give a name or a number with ${flags.join(', ')}`, row);
}

function onlyColumn({ row, names, found }: Header, role: Role): number {
  const [first, second] = found[role];
  if (second === undefined) return first;
  const both = `columns ${first + 1} (${quote(names[first])}) and ${second + 1} (${quote(names[second])})`;
  throw new TraceError(`${both} could both be the ${role}; choose with --${role}-column`, row);
}

/** A header, above all a commented one, is often spaced differently from its rows. */
function separatorOf(firstData: string, { separator, names }: Header): Separator {
  const fits = (candidate: Separator): boolean => splitLine(firstData, candidate).length === names.length;
  // An empty cell between tabs is a cell: taking the tabs for blanks would shift the row.
  if (separator === ' ') return SEPARATORS.find(fits) ?? separator;
  return splitLine(firstData, separator).length > 1 && (separator !== '\t' || fits('\t') || !fits(' '))
    ? separator
    : (SEPARATORS.find(fits) ?? separator);
}

const RATE = String.raw`(\d+(?:[.,]\d+)?)(?:/(\d+))?`;
const RATE_NAME = 'frame[ _-]?rate|frames per second|sampl(?:e|ing)[ _-]?rate|fps';
const STATED_RATE = new RegExp(
  String.raw`\b(?:${RATE_NAME})(?:\W{0,3}(?:fps|hz))?[^\w-]{0,8}${RATE}|(?<![\d.,])${RATE} ?(?:fps|frames per second|frames/s)\b`,
  'i',
);

function findFps(head: string[]): number | undefined {
  let fps: number | undefined;
  for (const [at, line] of head.entries()) {
    const match = STATED_RATE.exec(line.slice(0, MAX_HEADER_LENGTH));
    if (!match) continue;
    const rate = Number((match[1] ?? match[3]).replace(',', '.')) / Number(match[2] ?? match[4] ?? 1);
    if (!(rate > 0 && Number.isFinite(rate))) throw new TraceError(`the frame rate is ${rate}; set --fps`, at + 1);
    if (fps !== undefined && fps !== rate) {
      throw new TraceError(`the frame rate is stated as both ${fps} and ${rate}; set --fps`, at + 1);
    }
    fps = rate;
  }
  return fps;
}
