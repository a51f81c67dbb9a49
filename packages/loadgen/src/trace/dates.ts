import { DateTime } from 'luxon';

export type DateOrder = 'd M yyyy' | 'M d yyyy';

/** Luxon reads the day and the minute. The seconds stay apart, because it would cut them to milliseconds. */
const PARTS = /^(?:(.*?)[T ,_]+)??(\d\d?:\d\d)(?::((?:[0-5]\d|60)(?:[.,]\d+)?))?(.*)$/i;

/** As spreadsheets show fractions of a second. Without the fraction it could be hours and minutes. */
const STOPWATCH = /^(\d+):([0-5]\d[.,]\d+)$/;

const secondsMs = (text: string): number => Number(text.replace(',', '.')) * 1000;

/** A time without a zone is taken as UTC, so that a trace plays the same on every machine. */
function parse(text: string, formats: string[]): number {
  for (const format of formats) {
    const date = DateTime.fromFormat(text, format, { zone: 'utc', locale: 'en-US' });
    if (date.isValid) return date.toMillis();
  }
  return Number.NaN;
}

function dayMs(text: string, order: DateOrder): number {
  const words = text.replace(/[-/., ]+/g, ' ').replace(/([a-z]{3})[a-z]+/i, '$1');
  // Nobody writes the month first between dots.
  return parse(words, ['yyyy M d', text.includes('.') ? 'd M yyyy' : order, 'yyyy MMM d', 'd MMM yyyy', 'MMM d yyyy']);
}

function minuteMs(text: string): number {
  const formats = ['H:mm', 'H:mmZZ', 'H:mmZZZ', 'h:mma', 'h:mmaZZ', 'h:mmaZZZ'].map((format) => `yyyy ${format}`);
  return parse(`1970 ${text.replace(/ |Z|UTC|GMT/gi, '')}`, formats);
}

/** Gives milliseconds since 1970, or since midnight for a time alone, or NaN. It parses each day and minute once. */
export function dateReader(order: DateOrder): (text: string) => number {
  const [days, minutes] = [new Map<string, number>(), new Map<string, number>()];
  return (text: string): number => {
    const stopwatch = STOPWATCH.exec(text);
    if (stopwatch) return Number(stopwatch[1]) * 60_000 + secondsMs(stopwatch[2]);
    const [, day, hourAndMinute, seconds, rest] = PARTS.exec(text) ?? ['', text, '0:00', '0', ''];
    if (text === '' || (!day && !seconds && !/[ap]m/i.test(rest))) return Number.NaN;
    const minute = `${hourAndMinute}${rest}`;
    if (!days.has(day)) days.set(day, day ? dayMs(day, order) : 0);
    if (!minutes.has(minute)) minutes.set(minute, /^[\d:]/.test(rest) ? Number.NaN : minuteMs(minute));
    return Number(days.get(day)) + (Number(minutes.get(minute)) + secondsMs(seconds ?? '0'));
  };
}
