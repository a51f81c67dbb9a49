// The rules and the page share this file, so both compute the same step.
export type Point = { x: number; y: number };

export type Game = {
  claims: { name?: string };
  /** Every neighbor sees this, and no client can change it. */
  trusted: { name: string; score: number };
  /** Only the player's own client sees this. */
  private: { gem: Point };
};

/** The field reaches this far from its center. */
export const EDGE = 10;
export const STEPS_PER_SECOND = 60;
const STEP_LENGTH = 0.12;

const inField = (value: number) => Math.max(-EDGE, Math.min(EDGE, value));

export const distance = (a: Point, b: Point) => Math.hypot(a.x - b.x, a.y - b.y);

/** Where one input takes a player. A longer `direction` makes nobody faster. */
export function step(from: Point, direction: Point): Point {
  const scale = STEP_LENGTH / Math.max(1, Math.hypot(direction.x, direction.y));
  return { x: inField(from.x + direction.x * scale), y: inField(from.y + direction.y * scale) };
}
