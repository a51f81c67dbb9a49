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
export function describeTrace(summary: TraceSummary): ReportLine[] {
  const { rows, rowsWithoutPosition, rowsSharingTime, columns, clock } = summary;
  const skipped = rowsWithoutPosition > 0 ? `, and ${rowsWithoutPosition} left out for having no position` : '';
  const name = JSON.stringify;
  const coarse = rowsSharingTime > 0 ? `; ${count(rowsSharingTime, 'row')} with the time of the previous one` : '';
  const noId = clock.kind === 'still' ? 'ids by row number' : 'one track, as no column has ids';
  const id = columns.id === undefined ? noId : `id in ${name(columns.id)}`;
  const position =
    'lat' in columns
      ? `latitude in ${name(columns.lat)}, longitude in ${name(columns.lng)}`
      : `position in ${name(columns.x)} and ${name(columns.y)}`;
  return [
    ['Rows', `${count(rows, 'row')}${skipped}; ${id}, ${position}`],
    [
      'Time',
      clock.kind === 'still'
        ? 'no column of times or frames: a still crowd'
        : `${name(columns.time)} holds ${describeClock(clock)}${coarse}`,
    ],
  ];
}

function describeClock(clock: Exclude<TraceClock, { kind: 'still' }>): string {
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
