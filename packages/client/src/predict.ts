import { degreesToSteps, fromSteps, type Position, STEPS_PER_DEGREE, toSteps } from '@kiwano/protocol';
import { snapshot } from './arguments.ts';
import { poseBetween } from './pose-between.ts';
import type { Avatar, Point, Pose } from './types.ts';
import { samePlace } from './view.ts';

/** How long `smoothed` takes to blend a correction in. */
const BLEND_MS = 100;

export interface Prediction<Input, At = Point> {
  /** Where the avatar will be once the rules have had every input so far. */
  readonly position: Pose<At>;
  /** How often the server has put it elsewhere than predicted. */
  readonly corrections: number;
  /** Sends an input, applies it to `position` at once, and returns its number. */
  input(data: Input): number;
  /** `position`, but it glides for a moment after a correction. */
  smoothed(): Pose<At>;
  /** Stops following the avatar. */
  stop(): void;
}

type Predicted<At> = Pick<Avatar<unknown, unknown, At>, 'position' | 'connected' | 'input' | 'on'>;
type Step<Input, At> = (from: Pose<At>, input: Input) => Pose<At>;

/** As the server keeps it, or each step would be off by its rounding. */
function stored(from: Pose<Position>, to: Pose<Position>): Pose<Position> {
  const degrees = (angle: number): number => degreesToSteps(angle) / STEPS_PER_DEGREE;
  const pose: Pose<Position> =
    'x' in to
      ? { ...from, x: fromSteps(toSteps(to.x)), y: fromSteps(toSteps(to.y)) }
      : { ...from, lat: degrees(to.lat), lng: degrees(to.lng) };
  if (to.z !== undefined) pose.z = to.z;
  if (to.heading !== undefined) pose.heading = to.heading;
  return pose;
}

/**
 * Moves an avatar that the rules control without waiting for them. `step` must be the function with which their `input`
 * hook moves it. Whenever the server says where the avatar is, the inputs that it has not had yet are applied again.
 */
export function predict<Input, At = Point>(me: Predicted<At>, step: Step<Input, At>): Prediction<Input, At>;
export function predict<Input>(me: Predicted<Position>, step: Step<Input, Position>): Prediction<Input, Position> {
  const advance = (from: Pose<Position>, input: Input): Pose<Position> => stored(from, step({ ...from }, input));
  const confirmed = (): Pose<Position> => stored(me.position, me.position);
  let position = confirmed();
  let unconfirmed: { seq: number; input: Input }[] = [];
  let corrections = 0;
  let blend: { from: Pose<Position>; startMs: number } | undefined;

  function smoothed(): Pose<Position> {
    const share = blend ? (performance.now() - blend.startMs) / BLEND_MS : 1;
    return { ...position, ...(blend && share < 1 ? poseBetween(blend.from, position, share) : undefined) };
  }

  /** `seq` is the last input that the server's position includes. */
  function replay(seq: number = 0): Pose<Position> {
    unconfirmed = unconfirmed.filter((waiting) => waiting.seq > seq);
    return unconfirmed.reduce((from, { input }) => advance(from, input), confirmed());
  }

  function reconcile({ seq }: { seq?: number }): void {
    const next = replay(seq);
    if (!samePlace(next, position)) {
      corrections++;
      blend = { from: smoothed(), startMs: performance.now() };
    }
    position = next;
  }

  function jump({ seq }: { seq?: number }): void {
    blend = undefined;
    position = replay(seq);
  }

  const stops = [
    me.on('self', reconcile),
    me.on('teleport', jump),
    me.on('space', () => jump({})),
    // Inputs that were on their way are lost with the connection, or else the next `self` has them.
    me.on('reconnect', () => reconcile({ seq: Number.POSITIVE_INFINITY })),
  ];
  return {
    get position(): Pose<Position> {
      return { ...position };
    },
    get corrections(): number {
      return corrections;
    },
    input(data: Input): number {
      const seq = me.input(data);
      if (!me.connected) return seq;
      const input = snapshot(data) as Input;
      unconfirmed.push({ seq, input });
      position = advance(position, input);
      return seq;
    },
    smoothed,
    stop(): void {
      for (const stop of stops) stop();
    },
  };
}
