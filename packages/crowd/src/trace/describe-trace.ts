import { count, type ReportLine } from '../run/report.ts';
import type { TimeUnit, TraceClock, TraceSummary } from './trace.ts';

const UNIT_WORDS: Record<TimeUnit, string> = {
  s: 'seconds',
  ms: 'milliseconds',
  us: 'microseconds',
  ns: 'nanoseconds',
  days: 'days',
};

/** How a file was read, for the top of a report. */
export function describeTrace({ rows, rowsWithoutPosition, columns, clock }: TraceSummary): ReportLine[] {
  const skipped = rowsWithoutPosition > 0 ? `, and ${rowsWithoutPosition} left out for having no position` : '';
  const [id, time, x, y] = [columns.id, columns.time, columns.x, columns.y].map((name) => JSON.stringify(name));
  return [
    ['Rows', `${count(rows, 'row')}${skipped}; id in ${id}, position in ${x} and ${y}`],
    ['Time', `${time} holds ${describeClock(clock)}`],
  ];
}

function describeClock(clock: TraceClock): string {
  if (clock.kind === 'dates') return 'dates or times of day';
  const frames = clock.kind === 'frames';
  const flag = frames ? '--fps' : '--time-unit';
  const why = {
    flag: `as ${flag} says`,
    file: 'as the file states',
    magnitude: 'as its Unix times show',
    default: `assumed, as the file states no ${frames ? 'rate' : 'unit'} (see ${flag})`,
  };
  return `${frames ? `frames at ${Number(clock.fps.toFixed(3))} fps` : UNIT_WORDS[clock.unit]}, ${why[clock.source]}`;
}
