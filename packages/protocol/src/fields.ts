import { about, checkData, checkFlag, checkGroups, checkMagnitude, checkNames, checkState } from './checks.ts';
import { isJsonObject } from './json.ts';
import type { Limits } from './limits.ts';

/** What only the server can set of an avatar. As a change, what is left out stays as it is. */
export interface Fields {
  /** JSON that viewers get beside `state`. */
  trusted?: unknown;
  /** JSON for the rules and the avatar's own client alone. */
  private?: unknown;
  groups?: string[];
  featured?: boolean;
  /** Null is the world's own limit. */
  maxSpeed?: number | null;
  /** It is left out of the near rule. */
  background?: boolean;
  /** It cannot `send`. */
  muted?: boolean;
  /** It cannot `move`. */
  controlled?: boolean;
  /** Those whom it always sees. */
  pinned?: string[];
  /** Neither sees nor hears the other. */
  blocked?: string[];
  /** Only members of these groups see it. Null is everybody. */
  visibleTo?: string[] | null;
}

export const MAX_PINNED = 64;
export const MAX_BLOCKED = 256;

type Check = (value: unknown, limits: Limits) => string | undefined;

export const FIELD_CHECKS: Record<keyof Fields, Check> = {
  trusted: checkState,
  private: checkData,
  groups: checkGroups,
  featured: checkFlag,
  maxSpeed: (value) =>
    value === null ? undefined : (checkMagnitude(value, 1e9) ?? (Number(value) > 0 ? undefined : 'must be above 0')),
  background: checkFlag,
  muted: checkFlag,
  controlled: checkFlag,
  pinned: (value, limits) => checkNames(value, MAX_PINNED, limits),
  blocked: (value, limits) => checkNames(value, MAX_BLOCKED, limits),
  visibleTo: (value, limits) => (value === null ? undefined : checkGroups(value, limits)),
};

/** Returns a whole sentence, or undefined for a good change. */
export function checkFields(fields: unknown, limits: Limits): string | undefined {
  if (!isJsonObject(fields)) return 'the fields must be an object';
  for (const [name, value] of Object.entries(fields)) {
    if (!Object.hasOwn(FIELD_CHECKS, name)) return `the fields must be among ${Object.keys(FIELD_CHECKS).join(', ')}`;
    const problem = value === undefined ? undefined : about(name, FIELD_CHECKS[name as keyof Fields](value, limits));
    if (problem) return problem;
  }
  return undefined;
}
