import { createReadStream } from 'node:fs';
import { buffer } from 'node:stream/consumers';
import { checkIds, checkStill, isSmooth } from './check-tracks.ts';
import { decodeText } from './decode-text.ts';
import { findLayout, type Layout } from './layout.ts';
import { binaryFormatAdvice, textFormatAdvice } from './other-formats.ts';
import { type Rows, readRows } from './read-rows.ts';
import { quote, type Trace, TraceError, type TraceOptions } from './trace.ts';

/** A trace is held whole, because its rows may come in any order. */
const MAX_FILE_MIB = 128;

/** Each unused column that is checked for ids or times takes a pass over the sample. */
const MAX_CHECKED_COLUMNS = 64;

const FILE_CAUSES: Record<string, string> = {
  ENOENT: 'there is no such file',
  EISDIR: 'this is a folder, not a file',
  EACCES: 'there is no permission to read it',
};

/** Reads a file or a pipe. Throws `TraceError` if it cannot. */
export async function readTrace(path: string, options: TraceOptions = {}): Promise<Trace> {
  const maxBytes = MAX_FILE_MIB * 2 ** 20;
  const bytes = await buffer(createReadStream(path, { end: maxBytes })).catch((error: NodeJS.ErrnoException) => {
    throw new TraceError(FILE_CAUSES[error.code ?? ''] ?? error.message);
  });
  if (bytes.length > maxBytes) throw new TraceError(`a trace may be at most ${MAX_FILE_MIB} MiB; replay a part of it`);
  return parseTrace(bytes, options);
}

export function parseTrace(bytes: Uint8Array, options: TraceOptions = {}): Trace {
  const advice = binaryFormatAdvice(bytes);
  if (advice) throw new TraceError(advice);
  const text = decodeText(bytes).replace(/\r\n?/g, '\n');
  if (text.trim() === '') throw new TraceError('the file is empty');
  try {
    const layout = findLayout(text, options);
    return toTrace(readRows(layout, options), layout);
  } catch (error) {
    const advice = error instanceof TraceError && textFormatAdvice(text);
    throw advice ? new TraceError(advice) : error;
  }
}

function toTrace({ ids, avatar, timeMs, x, y, row, samples, summary }: Rows, { names, columns }: Layout): Trace {
  // An avatar's rows with the same time keep the order of the file. One that only repeats another is dropped.
  const ties: [earlier: number, later: number][] = [];
  const order = Uint32Array.from(avatar.keys())
    .sort((a, b) => timeMs[a] - timeMs[b] || avatar[a] - avatar[b] || a - b)
    .filter((at: number, place: number, sorted: Uint32Array): boolean => {
      const before = sorted[place - 1];
      if (place === 0 || avatar[before] !== avatar[at] || timeMs[before] !== timeMs[at]) return true;
      const moved = x[before] !== x[at] || y[before] !== y[at];
      if (moved) ties.push([before, at]);
      return moved;
    });

  const hasIds = columns.id !== undefined;
  const still = summary.clock.kind === 'still';
  const sample = [...samples]
    .map(([at, cells]) => ({ cells, avatar: hasIds ? avatar[at] : 0, timeMs: timeMs[at], x: x[at], y: y[at] }))
    .sort((a, b) => a.timeMs - b.timeMs);
  const unused = [...(names.length > 0 ? names : sample[0].cells).keys()]
    .filter((at) => !Object.values(columns).includes(at))
    .slice(0, MAX_CHECKED_COLUMNS);
  if (still && !hasIds) checkStill(sample, names, unused);
  if (!still && (!hasIds || ties.length > 0)) checkIds(sample, names, unused);
  // A coarse clock gives several fixes one time. Frames do not, and neither does a clock that never advances.
  if (ties.length > 0 && (summary.clock.kind === 'frames' || !timeMs.some(Boolean) || !(hasIds || isSmooth(sample)))) {
    const [[before, at]] = ties;
    const cause = still
      ? `in row ${row[before]}, and no column has times; give --time-column or --frame-column, or for a still crowd`
      : `at the same ${summary.columns.time} in row ${row[before]}; give`;
    const fix = `an --id-column ${still ? 'without repeats' : 'that tells the avatars apart'}`;
    throw new TraceError(`${quote(ids[avatar[at]])} is elsewhere ${cause} ${fix}`, row[at]);
  }
  const inOrder = (values: ArrayLike<number>): Float64Array => Float64Array.from(order, (at) => values[at]);
  return {
    ids,
    avatar: order.map((at) => avatar[at]),
    timeMs: inOrder(timeMs),
    x: inOrder(x),
    y: inOrder(y),
    summary: { rows: order.length, rowsSharingTime: ties.length, ...summary },
  };
}
