import { about, checkCapacity, checkId, checkState, DEFAULT_SPACE, LIMITS, WIDEST_LIMITS } from '@kiwano/protocol';
import type { Settings } from '@kiwano/runtime/pure';

export const GRANTS = ['gateway', 'spectator', 'featured', 'roaming'] as const;
export type Grant = (typeof GRANTS)[number];

/** What a token proves. */
export interface Pass {
  /** Absent for the API key, which may be any avatar. */
  id: string | undefined;
  grants: readonly Grant[];
  groups: readonly string[];
  /** The most that its holder may claim. */
  capacity?: number;
  /** Where its joins land. */
  space?: string;
  /** Other spaces that it may name. A final `*` matches any ending. */
  spaces?: readonly string[];
  /** The avatar's first `trusted`. */
  trusted?: unknown;
  /** The token's whole payload. */
  claims?: Record<string, unknown>;
}

/** Whether a client may ask for a space. Anonymous clients and trusted servers may name any. */
export function mayName(pass: Pass | undefined, space: string): boolean {
  if (pass?.id === undefined || space === DEFAULT_SPACE || space === pass.space) return true;
  return (
    pass.spaces?.some((name) => (name.endsWith('*') ? space.startsWith(name.slice(0, -1)) : name === space)) ?? false
  );
}

/** A reason fits a close frame, and repeats nothing of the token. In an anonymous world there may be no pass. */
export type TokenVerdict = { pass: Pass | undefined } | { refused: string } | { unavailable: string };

export interface TokenChecker {
  /** Never rejects. */
  check(token: string | undefined): Promise<TokenVerdict>;
}

export type ClaimSettings = Partial<
  Pick<Settings, 'jwtIdClaim' | 'jwtGrantsClaim' | 'jwtGroupsClaim' | 'jwtGroupsPrefix'>
>;

export interface Claims {
  sub: string;
  grants?: readonly string[];
  groups?: readonly string[];
  capacity?: number;
  space?: string;
  spaces?: readonly string[];
  trusted?: unknown;
}

const NOT_LISTS = "the token's grants and groups must be arrays of strings";
const BAD_GROUPS = `the token may have ${LIMITS.groups} groups, of 1 to ${LIMITS.idCharacters} characters each: see --jwt-groups-claim and --jwt-groups-prefix`;

const isTextList = (value: unknown): value is string[] =>
  Array.isArray(value) && value.every((item) => typeof item === 'string');

/** A dot is part of a name, as in `https://example.com/groups`, or leads into an object, as in `realm_access.roles`. */
function claimAt(claims: unknown, path: string): unknown {
  if (typeof claims !== 'object' || claims === null) return undefined;
  const entries = Object.entries(claims);
  const whole = entries.find(([name]) => name === path);
  if (whole) return whole[1];
  return entries
    .filter(([name]) => path.startsWith(`${name}.`))
    .map(([name, inner]) => claimAt(inner, path.slice(name.length + 1)))
    .find((value) => value !== undefined);
}

/** A refusal names flags and not their values, which might not fit a close frame. */
export function readClaims(
  payload: Record<string, unknown>,
  { jwtIdClaim = 'sub', jwtGrantsClaim = 'grants', jwtGroupsClaim = 'groups', jwtGroupsPrefix = '' }: ClaimSettings,
): { pass: Pass } | { refused: string } {
  const id = claimAt(payload, jwtIdClaim);
  const idProblem = about(jwtIdClaim === 'sub' ? 'sub' : 'id', checkId(id, LIMITS));
  if (idProblem) return { refused: `the token's ${idProblem}: see --jwt-id-claim` };
  const capacityProblem = about('capacity', checkCapacity(payload.capacity ?? 0));
  if (capacityProblem) return { refused: `the token's ${capacityProblem}` };

  const givenGrants = claimAt(payload, jwtGrantsClaim) ?? [];
  const givenGroups = claimAt(payload, jwtGroupsClaim) ?? [];
  // OAuth's `scope` is one string with spaces between. A directory sends a lone group as a string, spaces and all.
  const grants = typeof givenGrants === 'string' && jwtGrantsClaim !== 'grants' ? givenGrants.split(' ') : givenGrants;
  const listed = typeof givenGroups === 'string' ? [givenGroups].filter(Boolean) : givenGroups;
  if (!isTextList(grants)) return { refused: `${NOT_LISTS}: see --jwt-grants-claim` };
  if (!isTextList(listed)) return { refused: `${NOT_LISTS}: see --jwt-groups-claim` };

  const groups = listed
    .filter((name) => name.startsWith(jwtGroupsPrefix))
    .map((name) => name.slice(jwtGroupsPrefix.length));
  if (groups.length > LIMITS.groups || groups.some((group) => checkId(group, LIMITS))) return { refused: BAD_GROUPS };
  const granted = GRANTS.filter((grant) => grants.includes(grant));
  const capacity = payload.capacity as number | undefined;
  return {
    pass: { id: id as string, grants: granted, groups, capacity, ...readWorldClaims(payload), claims: payload },
  };
}

/** A provider may use these names for its own ends, so a value of another form counts as absent. It then grants nothing. */
function readWorldClaims({
  space,
  spaces,
  trusted,
}: Record<string, unknown>): Pick<Pass, 'space' | 'spaces' | 'trusted'> {
  return {
    space: checkId(space, LIMITS) ? undefined : (space as string),
    spaces: isTextList(spaces) ? spaces : undefined,
    trusted: checkState(trusted, WIDEST_LIMITS) ? undefined : trusted,
  };
}

/** The payload from which `readClaims` gets `claims` back. */
export function writeClaims(
  { sub, grants, groups, ...rest }: Claims,
  { jwtIdClaim = 'sub', jwtGrantsClaim = 'grants', jwtGroupsClaim = 'groups', jwtGroupsPrefix = '' }: ClaimSettings,
): Record<string, unknown> {
  const prefixed = groups?.map((name) => jwtGroupsPrefix + name);
  // One list of roles may hold both.
  const lists =
    jwtGrantsClaim === jwtGroupsClaim
      ? { [jwtGrantsClaim]: [...(grants ?? []), ...(prefixed ?? [])] }
      : { [jwtGrantsClaim]: grants, [jwtGroupsClaim]: prefixed };
  return { sub, ...rest, ...lists, [jwtIdClaim]: sub };
}
