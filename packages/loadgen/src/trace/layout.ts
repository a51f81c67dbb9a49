import { COMMENT, SEPARATORS, type Separator, splitLine } from './cells.ts';
import { columnOption, findColumns, isPlainName, namesOddClock, ROLES, type Role, roleName } from './column-names.ts';
import { isNumber } from './number-reader.ts';
import { findStatedFps } from './stated-fps.ts';
import { quote, TraceError, type TraceOptions } from './trace.ts';

/** Titles, comments and the header must lie within this many lines of the top. */
const MAX_HEAD_LINES = 200;

/** A longer line is no header, and splitting it in every way would take long. */
const MAX_HEADER_LENGTH = 16_384;

/** Where the table is in a file, and which column is which. */
export interface Layout {
  /** Empty in a file without a header. */
  names: string[];
  /** A still crowd has no time. A still crowd or a single track may have no id. */
  columns: { id?: number; time?: number; x: number; y: number };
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
  const still = header.missing.includes('time') && !options.timeColumn && !header.names.some(namesOddClock);
  const missing = header.missing.filter((role) => (role === 'id' ? options.idColumn : role !== 'time' || !still));
  if (missing.length > 0) throw missingColumn({ ...header, missing }, options);
  // Where columns go by number, the first row is a header only if its x is no number.
  const headless = byNumber(options) && isNumber(header.names[header.found.x[0]]);
  const skipped = headless ? header.row - 1 : header.row;
  const firstData = lines.findIndex((line, at) => at >= skipped && isData(line));
  const statedFps = options.fps === undefined ? findStatedFps(lines.slice(0, Math.max(firstData, skipped))) : undefined;
  const { time, frame } = header.found;
  // With both, frames are the finer clock, but only if their rate is known.
  const frames = time.length === 0 || (frame.length > 0 && (options.fps ?? statedFps) !== undefined);
  const column = (role: Role): number => onlyColumn(header, role, options);
  // Places often share a name, so a name is no id for a still crowd.
  const hasId =
    options.idColumn !== undefined || header.found.id.some((at) => !still || !isPlainName(header.names[at]));
  const who = { id: hasId ? column('id') : undefined, time: still ? undefined : column(frames ? 'frame' : 'time') };
  return {
    names: headless ? [] : header.names,
    columns: { ...who, x: column('x'), y: column('y') },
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

function hasPosition(cells: string[], { x, y }: Header['found']): boolean {
  return [x[0], y[0]].every((at) => isNumber(cells[at] ?? ''));
}

function byNumber(options: TraceOptions): boolean {
  return (['x', 'y'] as const).every((role) => /^\d+$/.test(columnOption(options, role) ?? ''));
}

/** The first line that has every column, or else the first comment that does, or else the line that comes closest. */
function findHeader(lines: string[], options: TraceOptions): Header {
  let best: Header | undefined;
  for (const [at, line] of lines.entries()) {
    if (line.length > MAX_HEADER_LENGTH || line.trim() === '') continue;
    // A row of the table found so far is no header, whatever words it holds.
    if (
      best &&
      best.separator !== ' ' &&
      isData(lines[best.row - 1]) &&
      hasPosition(splitLine(line, best.separator), best.found)
    )
      continue;
    const readings = SEPARATORS.map((separator) => readHeader(line, at + 1, separator, options));
    const asRows = readings.filter(({ names, found }) => hasPosition(names, found));
    for (const header of asRows.length > 0 ? asRows : readings) {
      if (header.missing.length === 0 && isData(line)) {
        // Column numbers fit the rows too, so there a row must not displace a commented header.
        return byNumber(options) && best?.missing.length === 0 ? best : header;
      }
      // They also fit a comment's prose.
      const prose =
        byNumber(options) &&
        !isData(line) &&
        findColumns(header.names, 'x', { geometry: options.geometry }).length === 0;
      if (!prose && (!best || rank(header, lines) > rank(best, lines))) best = header;
    }
  }
  if (!best) throw new TraceError(`no table starts in the first ${MAX_HEAD_LINES} lines`);
  return best;
}

function rank({ row, missing, names, separator }: Header, lines: string[]): number {
  // A still crowd's header needs only two words, which a title or a comment may have too.
  const likeTable = missing.length === 0 ? 0 : (separator === ' ' ? 0 : 1) + (isData(lines[row - 1]) ? 2 : 0);
  return -8 * missing.length + (names.length > 1 ? 4 : 0) + likeTable;
}

function readHeader(line: string, row: number, separator: Separator, options: TraceOptions): Header {
  let bare = line.replace(COMMENT, '').replace(/^\s*(?:columns|fields|format)\s*:/i, '');
  // Between blanks, the unit in `x [m]` is no column of its own.
  if (separator === ' ') bare = bare.replace(/(?<=\S)\s+(?=[[(])/g, '');
  const names = splitLine(bare, separator);
  // In a file without a header, a cell such as "us" or "name" is data, and names no column.
  const isRow = byNumber(options) && isNumber(names[findColumns(names, 'x', options)[0]] ?? '');
  const entries = ROLES.map((role) => [role, findColumns(isRow ? names.map(() => '') : names, role, options)]);
  const found = Object.fromEntries(entries) as Header['found'];
  const clock: Role = options.frameColumn === undefined ? 'time' : 'frame';
  const has = (role: Role): boolean => (role === clock ? [...found.time, ...found.frame] : found[role]).length > 0;
  return { row, names, separator, found, missing: (['id', clock, 'x', 'y'] as const).filter((role) => !has(role)) };
}

function missingColumn({ row, names, missing }: Header, options: TraceOptions): TraceError {
  const among = `among ${names.slice(0, 12).map(quote).join(', ')}${names.length > 12 ? '…' : ''}`;
  const flagged = missing.find((role) => columnOption(options, role) !== undefined);
  if (flagged) {
    return new TraceError(
      `--${roleName(flagged, options)}-column ${quote(columnOption(options, flagged) ?? '')} is not ${among}`,
      row,
    );
  }
  const onSphere = (role: Role): boolean => findColumns(names, role, { geometry: 'sphere' }).length > 0;
  if (options.geometry !== 'sphere' && missing.includes('x') && onSphere('x') && onSphere('y'))
    return new TraceError('latitude and longitude need a world with --geometry sphere', row);
  const roles = missing.map((role) => roleName(role, options));
  const what = roles.map((role) => (role === 'time' ? 'time or frame' : role)).join(', ');
  const flags = roles.map((role) => (role === 'time' ? '--time-column or --frame-column' : `--${role}-column`));
  return new TraceError(`no column for ${what} ${among}; give a name or a number with ${flags.join(', ')}`, row);
}

function onlyColumn({ row, names, found }: Header, role: Role, options: TraceOptions): number {
  const [first, second] = found[role];
  if (second === undefined) return first;
  const both = `columns ${first + 1} (${quote(names[first])}) and ${second + 1} (${quote(names[second])})`;
  const name = roleName(role, options);
  throw new TraceError(`${both} could both be the ${name}; choose with --${name}-column`, row);
}

/** A header, above all a commented one, is often spaced differently from its rows. */
function separatorOf(firstData: string, { separator, names }: Header): Separator {
  const width = (candidate: Separator): number => splitLine(firstData, candidate).length;
  const fitting = SEPARATORS.filter((candidate) => width(candidate) === names.length);
  // Blanks give way to any other separator, because only those can show an empty cell.
  const trusted = separator === '\t' ? fitting.includes('\t') : separator !== ' ' && width(separator) > 1;
  return trusted ? separator : (fitting[0] ?? separator);
}
