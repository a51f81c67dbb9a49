/** Positions in world units, one place an avatar. The arrays are updated in place. */
export interface Crowd {
  readonly count: number;
  readonly x: Float64Array;
  readonly y: Float64Array;
  /** Moves one avatar on by `seconds` of its own time. */
  advance(index: number, seconds: number): void;
}

/** Units a second: a pedestrian's pace, where a unit is a metre. */
export const WALKING_SPEED = 1.4;

/** Avatars a square unit where nothing draws them together: a busy town square. */
const OPEN_DENSITY = 0.1;

/** The radius of the disc that holds `count` avatars at `density`. */
export function radiusFor(count: number, density: number = OPEN_DENSITY): number {
  return Math.sqrt(count / density / Math.PI);
}

/** A uniform draw from the disc round the origin. */
export function pointInDisc(radius: number, random: () => number): [x: number, y: number] {
  const distance = radius * Math.sqrt(random());
  const angle = 2 * Math.PI * random();
  return [distance * Math.cos(angle), distance * Math.sin(angle)];
}
