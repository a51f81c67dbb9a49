import { createReadStream } from 'node:fs';
import { buffer } from 'node:stream/consumers';
import { decodeText } from './decode-text.ts';
import { findLayout } from './layout.ts';
import { type Rows, readRows } from './read-rows.ts';
import { quote, type Trace, TraceError, type TraceOptions } from './trace.ts';

/** A trace is held whole, because its rows may come in any order. */
const MAX_FILE_MIB = 128;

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
  const rows = readRows(findLayout(decodeText(bytes), options), options);
  const order = timeOrder(rows);
  return {
    ids: rows.ids,
    avatar: order.map((at) => rows.avatar[at]),
    timeMs: Float64Array.from(order, (at) => rows.timeMs[at]),
    x: Float64Array.from(order, (at) => rows.x[at]),
    y: Float64Array.from(order, (at) => rows.y[at]),
    summary: { rows: order.length, ...rows.summary },
  };
}

/** The rows by time, without those that only repeat another. */
function timeOrder({ ids, avatar, timeMs, x, y, row, summary }: Rows): Uint32Array {
  const order = Uint32Array.from(avatar.keys()).sort((a, b) => timeMs[a] - timeMs[b] || avatar[a] - avatar[b] || a - b);
  return order.filter((at: number, place: number): boolean => {
    const before = order[place - 1];
    if (place === 0 || avatar[before] !== avatar[at] || timeMs[before] !== timeMs[at]) return true;
    if (x[before] === x[at] && y[before] === y[at]) return false;
    if (summary.clock.kind === 'still') {
      const fix = 'give --time-column or --frame-column, or for a still crowd an --id-column without repeats';
      throw new TraceError(
        `${quote(ids[avatar[at]])} is elsewhere in row ${row[before]}, and no column has times; ${fix}`,
        row[at],
      );
    }
    const cause = `${quote(ids[avatar[at]])} is elsewhere at the same ${summary.columns.time} in row ${row[before]}`;
    throw new TraceError(`${cause}; an avatar has one position at a time`, row[at]);
  });
}
