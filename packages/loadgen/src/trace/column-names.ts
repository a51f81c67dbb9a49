import type { TimeUnit, TraceOptions } from './trace.ts';

export const ROLES = ['id', 'time', 'frame', 'x', 'y'] as const;

export type Role = (typeof ROLES)[number];

const WHO = 'avatar|agent|player|ped|pedestrian|person|track|tracker|trajectory|entity|object|vehicle|user|particle';

function axis(letter: string): RegExp[] {
  const word = '(?:pos|position|coord|coordinate|loc|location|world|center|centre)';
  return [new RegExp(`^${letter}$`), new RegExp(`^(?:${word}${letter}|${letter}${word}|p${letter})$`)];
}

function degrees(name: string): RegExp[] {
  const word = '(?:pos|position|loc|location|gps|geo|coord|coords|decimal|dec|dd|wgs84)';
  return [new RegExp(`^(?:${name})$`), new RegExp(`^(?:${word}(?:${name})|(?:${name})${word})$`)];
}

/** Map programs save longitude and latitude as X and Y, so those names come after these. */
const SPHERE_NAMES: Partial<Record<Role, RegExp[]>> = {
  x: degrees('lng|lon|long|longitude'),
  y: degrees('lat|latitude'),
};

/** Matched against a name's letters and digits in lower case, without its unit. An earlier pattern wins. */
const USUAL_NAMES: Record<Role, RegExp[]> = {
  id: [
    // Beside one of these, a plain `id` numbers the rows.
    new RegExp(`^(?:${WHO}|pers|obj|node|device|tag)id$|^id(?:${WHO})$`),
    /^(?:id|pid|uid|uuid)$/,
    new RegExp(`^(?:${WHO})$`),
    new RegExp(`^(?:${WHO})?name$`),
  ],
  time: [/^(?:time|timestamp|t|ts)$/, /^(?:datetime|elapsed|elapsedtime|simtime|epoch|unixtime|utc|)$/, /^date$/],
  frame: [/^(?:frame|fr|frame(?:id|no|nr|num|number|idx|index))$/, /^(?:tick|step|timestep)$/],
  x: axis('x'),
  y: axis('y'),
};

const UNIT_NAMES: [RegExp, TimeUnit][] = [
  [/^(?:s|secs?|seconds?)$/, 's'],
  [/^(?:ms|msecs?|millis|milliseconds?)$/, 'ms'],
  [/^(?:us|μs|usecs?|micros|microseconds?)$/, 'us'],
  [/^(?:ns|nanos|nanoseconds?)$/, 'ns'],
  [/^(?:days?)$/, 'days'],
];

const LENGTH_UNIT = /^(?:[cmk]?m|met(?:er|re)s?|px|pixels?|ft|feet|yd|yards?|units?)$/;
const ANGLE_UNIT = /^(?:degs?|degrees?)$/;

/** No name needs more, and normalizing takes the square of a text's length. */
const MAX_NAME_LENGTH = 256;

function words(name: string): string[] {
  return (
    name
      .slice(0, MAX_NAME_LENGTH)
      .normalize('NFKC')
      .replace(/([a-z])([A-Z])/g, '$1 $2')
      .toLowerCase()
      .match(/[\p{L}\p{N}]+/gu) ?? []
  );
}

/** The unit at the end of a name such as `time_ms` or `t [s]`. */
export function timeUnitOf(name: string): TimeUnit | undefined {
  const last = words(name).at(-1) ?? '';
  return UNIT_NAMES.find(([pattern]) => pattern.test(last))?.[1];
}

export function namesLengthUnit(name: string, { geometry }: TraceOptions): boolean {
  return (geometry === 'sphere' ? ANGLE_UNIT : LENGTH_UNIT).test(words(name).at(-1) ?? '');
}

/** Such as `time (min)`: a clock that this reader cannot use. Its file is no still crowd. */
export function namesOddClock(name: string): boolean {
  return /^(?:t|time|elapsed) (?:mins?|minutes?|h|hrs?|hours?)$/.test(words(name).join(' '));
}

export function isPlainName(name: string): boolean {
  return words(name).at(-1)?.endsWith('name') ?? false;
}

/** A unit that this reader does not know stays in the name, so that `time (min)` is never taken for seconds. */
function bareName(name: string, role: Role, options: TraceOptions): string | undefined {
  const all = words(name);
  if (all.length === 0) return undefined;
  const hasUnit = role === 'time' ? timeUnitOf(name) !== undefined : namesLengthUnit(name, options);
  return (hasUnit ? all.slice(0, -1) : all).join('');
}

/** What flags and messages call a role. */
export function roleName(role: Role, { geometry }: TraceOptions): Role | 'lat' | 'lng' {
  if (geometry !== 'sphere') return role;
  return role === 'x' ? 'lng' : role === 'y' ? 'lat' : role;
}

export function columnOption(options: TraceOptions, role: Role): string | undefined {
  return options[`${roleName(role, options)}Column`];
}

/** The columns that fit `role` best: none, one, or several that fit equally well. */
export function findColumns(names: string[], role: Role, options: TraceOptions): number[] {
  const where = (fits: (name: string) => boolean): number[] => names.flatMap((name, at) => (fits(name) ? [at] : []));
  const wanted = columnOption(options, role);
  if (wanted !== undefined) {
    if (/^\d+$/.test(wanted)) return Number(wanted) >= 1 && Number(wanted) <= names.length ? [Number(wanted) - 1] : [];
    const exact = where((name) => name === wanted);
    return exact.length > 0 ? exact : where((name) => name !== '' && words(name).join() === words(wanted).join());
  }
  // A flag for either kind of clock rules out the other.
  if ((role === 'time' && options.frameColumn) || (role === 'frame' && options.timeColumn)) return [];
  const patterns = [...((options.geometry === 'sphere' && SPHERE_NAMES[role]) || []), ...USUAL_NAMES[role]];
  const matches = patterns.map((pattern) => where((name) => pattern.test(bareName(name, role, options) ?? '?')));
  return matches.find((columns) => columns.length > 0) ?? [];
}
