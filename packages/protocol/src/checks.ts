// The rules for single fields. They are plain functions so that the SDK applies the server's own rules
// without carrying zod. Each returns the words that follow the field's name, or undefined for a good value.
import { encodeJson } from './json.ts';
import type { Limits } from './limits.ts';

// In Unicode mode a whole pair is one code point, so only a stray half matches.
const LONE_SURROGATE = /[\ud800-\udfff]/u;

const TEN_YEARS_MS = 315_360_000_000;

/** Names what was given without repeating it, since it may be long or span lines. */
function expected(what: string, value: unknown): string {
  if (value === undefined) return 'is missing';
  if (value === null || typeof value === 'number') return `must be ${what}, not ${value}`;
  if (typeof value === 'object') return `must be ${what}, not ${Array.isArray(value) ? 'an array' : 'an object'}`;
  return `must be ${what}, not a ${typeof value}`;
}

function fits(text: string, codePoints: number): boolean {
  return text.length <= codePoints || (text.length <= 2 * codePoints && [...text].length <= codePoints);
}

/** Makes a sentence of a problem, if there is one. */
export const about = (field: string, problem: string | undefined): string | undefined =>
  problem && `${field} ${problem}`;

export function checkMagnitude(value: unknown, most: number): string | undefined {
  if (typeof value !== 'number' || !Number.isFinite(value)) return expected('a finite number', value);
  return Math.abs(value) > most ? expected(`within ±${most}`, value) : undefined;
}

export function checkCoordinate(value: unknown, limits: Limits): string | undefined {
  return checkMagnitude(value, limits.coordinate);
}

export function checkFlag(value: unknown): string | undefined {
  return typeof value === 'boolean' ? undefined : 'must be true or false';
}

/** The number of a gateway's avatar, or a count of them. */
export function checkAvatarNumber(value: unknown): string | undefined {
  return checkWhole(value, 0, 2 ** 31 - 1);
}

export function checkWhole(value: unknown, least: number, most: number): string | undefined {
  const whole = Number.isInteger(value) && (value as number) >= least && (value as number) <= most;
  return whole ? undefined : expected(`a whole number from ${least} to ${most}`, value);
}

export function checkVersion(value: unknown): string | undefined {
  return checkWhole(value, 0, Number.MAX_SAFE_INTEGER);
}

export function checkCapacity(value: unknown): string | undefined {
  return checkWhole(value, 0, 10_000);
}

export function checkLifetime(value: unknown): string | undefined {
  return checkWhole(value, 1, TEN_YEARS_MS);
}

/** Null ends an expiry. */
export function checkTtl(value: unknown): string | undefined {
  return value === null ? undefined : checkLifetime(value);
}

export function checkText(value: unknown): string | undefined {
  return typeof value === 'string' ? undefined : expected('a string', value);
}

export function checkId(value: unknown, limits: Limits): string | undefined {
  if (typeof value !== 'string') return checkText(value);
  if (value === '' || !fits(value, limits.idCharacters)) return `must have 1 to ${limits.idCharacters} characters`;
  // UTF-8 would turn a stray half into U+FFFD, and so two ids into one.
  return LONE_SURROGATE.test(value) ? 'must be well-formed Unicode' : undefined;
}

/** The groups of a gateway's avatar. */
export function checkGroups(value: unknown, limits: Limits): string | undefined {
  return checkNames(value, limits.groups, limits);
}

export function checkNames(value: unknown, most: number, limits: Limits): string | undefined {
  if (!Array.isArray(value)) return expected('an array', value);
  if (value.length > most) return `must have at most ${most} names`;
  const bad = value.findIndex((name) => checkId(name, limits));
  return bad < 0 ? undefined : `has a name that ${checkId(value[bad], limits)}`;
}

/** Whom a `send` is for. It returns a whole sentence. */
export function checkAudience({ to, group, place }: Record<string, unknown>): string | undefined {
  const named = [to, group, place].filter((value) => value !== undefined);
  return named.length > 1 ? 'only one of to, group and place may be given' : undefined;
}

export function checkRef(value: unknown, limits: Limits): string | undefined {
  if (typeof value !== 'string') {
    return Number.isFinite(value) ? undefined : expected('a finite number or a string', value);
  }
  return fits(value, limits.refCharacters) ? undefined : `must have at most ${limits.refCharacters} characters`;
}

export function checkState(value: unknown, limits: Limits): string | undefined {
  return checkJson(value, limits.stateBytes, limits.nesting);
}

export function checkData(value: unknown, limits: Limits): string | undefined {
  return checkJson(value, limits.dataBytes, limits.nesting);
}

function checkJson(value: unknown, maxBytes: number, nesting: number): string | undefined {
  if (value === undefined) return 'is missing';
  // The shape goes first, because JSON.stringify recurses without limit.
  const problem = checkShape(value, 0, nesting);
  if (problem) return problem;
  const bytes = encodeJson(value).length;
  return bytes > maxBytes ? `takes ${bytes} bytes as JSON, over the limit of ${maxBytes}` : undefined;
}

/** Refuses what `JSON.stringify` would lose or garble. It takes an object's own word for its JSON form. */
function checkShape(given: unknown, depth: number, nesting: number): string | undefined {
  const convertible = given as { toJSON?(): unknown } | undefined;
  // An invalid Date gives null, and so is refused as a Date.
  const value = typeof convertible?.toJSON === 'function' ? (convertible.toJSON() ?? given) : given;
  if (value === null || value === undefined || typeof value === 'string' || typeof value === 'boolean') return;
  if (typeof value === 'number') return Number.isFinite(value) ? undefined : cannotCarry(value);
  if (typeof value === 'bigint') return 'holds a bigint or a whole number that would be rounded: send it as a string';
  // Unlike `instanceof`, the tag also holds for the values of another realm, such as a frame's or a test runner's.
  const tag = Object.prototype.toString.call(value);
  if (tag !== '[object Object]' && tag !== '[object Array]')
    return cannotCarry(`a ${typeof value === 'object' ? tag.slice(8, -1) : typeof value}`);
  if (depth === nesting) return `is nested more than ${nesting} deep`;
  for (const child of Object.values(value)) {
    const problem = checkShape(child, depth + 1, nesting);
    if (problem) return problem;
  }
  return undefined;
}

const cannotCarry = (what: string | number): string => `holds ${what}, which JSON cannot carry`;

export function checkTime(value: unknown): string | undefined {
  return Number.isFinite(value) && (value as number) >= 0 ? undefined : 'must be a time in Unix milliseconds';
}
