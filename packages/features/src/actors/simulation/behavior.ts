/** A position in world units, and a number for each of its behavior's `fields`. */
export interface ActorState {
  x: number;
  y: number;
  [field: string]: number;
}

export interface Actor extends ActorState {
  /** From 0 to one less than the count. */
  readonly id: number;
}

export interface Player {
  readonly id: string;
  readonly x: number;
  readonly y: number;
}

export interface Stage {
  readonly count: number;
  /** The map is a square of this side around the origin. */
  readonly side: number;
  readonly step: number;
  /** Those within sight of the actor. */
  readonly players: readonly Player[];
  /** From 0 to under 1. It depends only on the seed, the actor, the step and the number of calls. */
  random(): number;
}

/** What a user's module exports as its default. */
export interface Behavior {
  fields: readonly string[];
  sight: number;
  side(count: number): number;
  spawn(id: number, stage: Stage): ActorState;
  step(actor: Actor, near: readonly Readonly<Actor>[], stage: Stage): ActorState;
  /** The state of the actor's avatar. */
  show?(actor: Readonly<Actor>): unknown;
}

export const MAX_FIELDS = 16;

/** A fault in a user's module. It ends the run, and nothing else. */
export class BehaviorError extends Error {
  override name = 'BehaviorError';
}

/** Says what is wrong with a module's default export, if anything is. */
export function problemOf(given: unknown): string | undefined {
  if (typeof given !== 'object' || given === null) return 'its default export must be an object';
  const behavior = given as Record<string, unknown>;
  const { fields, sight } = behavior;
  const missing = ['side', 'spawn', 'step'].find((name) => typeof behavior[name] !== 'function');
  if (missing) return `${missing} must be a function`;
  if (typeof sight !== 'number' || !(sight > 0 && sight < Infinity)) return 'sight must be a number above 0';
  const named = Array.isArray(fields) && fields.every((name) => typeof name === 'string' && /^[a-z]\w*$/i.test(name));
  if (named && fields.length <= MAX_FIELDS && new Set([...fields, 'id', 'x', 'y']).size === fields.length + 3)
    return undefined;
  return `fields must be at most ${MAX_FIELDS} different names of letters and digits, other than id, x and y`;
}
