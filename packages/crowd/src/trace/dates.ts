export type DateOrder = 'day-first' | 'month-first';

const MONTHS = ['jan', 'feb', 'mar', 'apr', 'may', 'jun', 'jul', 'aug', 'sep', 'oct', 'nov', 'dec'];

const TIME_OF_DAY =
  /(?:^|[T ,_]+)(\d{1,2}):(\d\d)(?::(\d\d(?:[.,]\d+)?))? ?([ap]m)? ?(?:Z|UTC|GMT)?(?:([-+])(\d\d):?(\d\d)?)?$/i;

/** A stopwatch, as spreadsheets show fractions of a second. Without the fraction it could be hours and minutes. */
const STOPWATCH = /^(\d+):([0-5]\d[.,]\d+)$/;

const DAY_MS = 86_400_000;

/**
 * Milliseconds since 1970, or since midnight for a time alone; NaN if `text` is neither. A time without
 * a zone is taken as UTC, so that a trace plays the same on every machine. `Date.parse` would not do:
 * it reads those in the local zone, takes 01/02 as January, and makes a date of almost any text.
 */
export function parseDate(text: string, order: DateOrder): number {
  const stopwatch = STOPWATCH.exec(text);
  if (stopwatch) return (Number(stopwatch[1]) * 60 + Number(stopwatch[2].replace(',', '.'))) * 1000;
  const time = TIME_OF_DAY.exec(text);
  if (!time) return parseDay(text, order);
  const [, hours, minutes, seconds, half, sign, zoneHours = '0', zoneMinutes = '0'] = time;
  if (time.index === 0 && seconds === undefined && half === undefined) return Number.NaN;
  const hour = half ? (Number(hours) % 12) + (half.toLowerCase() === 'pm' ? 12 : 0) : Number(hours);
  const second = Number(seconds?.replace(',', '.') ?? 0);
  if (Number(hours) > (half ? 12 : 23) || Number(minutes) > 59 || second >= 61) return Number.NaN;
  const zone = (sign === '-' ? -1 : 1) * (Number(zoneHours) * 60 + Number(zoneMinutes));
  const day = time.index === 0 ? 0 : parseDay(text.slice(0, time.index), order);
  return day + ((hour * 60 + Number(minutes) - zone) * 60 + second) * 1000;
}

/** Whether a result of `parseDate` is a time alone. */
export function lacksDay(ms: number): boolean {
  return Math.abs(ms) < 2 * DAY_MS;
}

function parseDay(text: string, order: DateOrder): number {
  const parts = text.toLowerCase().split(/[-/., ]+/, 4);
  if (parts.length !== 3) return Number.NaN;
  const named = parts.findIndex((part) => /^[a-z]+$/.test(part));
  const [first, second, third] = parts.map((part, at) =>
    at === named ? MONTHS.indexOf(part.slice(0, 3)) + 1 : /^\d+$/.test(part) ? Number(part) : Number.NaN,
  );
  if (parts[0].length === 4 && named !== 0) return dayMs(first, second, third);
  if (parts[2].length !== 4) return Number.NaN;
  // Nobody writes the month first between dots.
  const monthFirst = named === 0 || (named < 0 && order === 'month-first' && !text.includes('.'));
  return monthFirst ? dayMs(third, first, second) : dayMs(third, second, first);
}

function dayMs(year: number, month: number, day: number): number {
  const date = new Date(Date.UTC(year, month - 1, day));
  return date.getUTCMonth() === month - 1 && date.getUTCDate() === day ? date.getTime() : Number.NaN;
}
