import { LONGEST_STRIDE_MS, type Position, TIME_STEP_MS } from '@kiwano/protocol';
import { poseBetween } from './pose-between.ts';
import type { Pose } from './types.ts';

/** The delay covers the latest of so many moves. */
const REMEMBERED_MOVES = 64;
/** After so many moves, the first few are forgotten: their sender had not yet measured the server's clock. */
const SETTLING_MOVES = 12;
const FIRST_MOVES = 3;
/** The usual time between moves is the median of so many. */
const REMEMBERED_GAPS = 5;
const MARGIN_MS = 10;

/** The delay changes by playing this much faster or slower, which the eye does not notice. */
const GENTLE_RATE = 0.1;
/** Farther behind than this, as after a stall, it plays at double speed. */
const HURRY_MS = 300;
/** An error of this size is a clock that was set, or a long stall, and is corrected at once. */
const SKIP_MS = 1500;

interface Sample {
  /** By the server's clock. */
  timeMs: number;
  pose: Pose<Position>;
  jump?: boolean;
}

/**
 * One neighbor's positions on their own times, played back late enough that the next has nearly always come. It never
 * guesses past the last one, so it cannot overshoot a stop.
 */
export class Track {
  /** The first is at or before the moment that is drawn. */
  #samples: Sample[];
  #gapsMs: number[] = [];
  /** For each move, the delay with which it would have come just in time. */
  #needsMs: number[] = [];
  #moves = 0;
  /** From the local clock to the moment that is drawn, so it includes the difference of the two clocks. */
  #delayMs: number;
  #targetMs: number;
  #nowMs: number;

  constructor(pose: Pose<Position>, timeMs: number, nowMs: number) {
    this.#samples = [{ timeMs: Number.NEGATIVE_INFINITY, pose }];
    this.#delayMs = this.#targetMs = nowMs - timeMs;
    this.#nowMs = nowMs;
  }

  /** The moment that is drawn, by the server's clock. */
  timeAt(nowMs: number): number {
    const samples = this.#samples;
    const errorMs = this.#targetMs - this.#delayMs;
    const mostMs = errorMs < -SKIP_MS ? -errorMs : (nowMs - this.#nowMs) * (errorMs < -HURRY_MS ? 1 : GENTLE_RATE);
    this.#delayMs += Math.max(-mostMs, Math.min(errorMs, mostMs));
    this.#nowMs = nowMs;
    const timeMs = nowMs - this.#delayMs;
    while (samples.length > 1 && samples[1].timeMs <= timeMs) samples.shift();
    return timeMs;
  }

  poseAt(nowMs: number, fullTurn?: number): Pose<Position> {
    const timeMs = this.timeAt(nowMs);
    const [from, to] = this.#samples;
    return !to || to.jump || timeMs <= from.timeMs
      ? poseBetween(from.pose, from.pose, 0, fullTurn)
      : poseBetween(from.pose, to.pose, (timeMs - from.timeMs) / (to.timeMs - from.timeMs), fullTurn);
  }

  /** `periodMs` is how often the server sends this neighbor's positions. */
  add(sample: Sample, periodMs: number, nowMs: number): void {
    this.timeAt(nowMs);
    const samples = this.#samples;
    const last = samples[samples.length - 1];
    if (sample.timeMs < last.timeMs - SKIP_MS) {
      [last.timeMs, this.#samples, this.#moves] = [Number.NEGATIVE_INFINITY, [last], 0];
      this.add(sample, periodMs, nowMs);
      return;
    }
    const timeMs = Math.max(sample.timeMs, last.timeMs + TIME_STEP_MS);
    const gapMs = timeMs - last.timeMs;
    const gapsMs = this.#gapsMs;
    const strideMs = Math.max(periodMs, [...gapsMs].sort((a, b) => a - b)[gapsMs.length >> 1] ?? 0);
    const isStride = gapMs <= Math.max(LONGEST_STRIDE_MS, 1.5 * periodMs);
    if (isStride) this.#gapsMs = [gapMs, ...gapsMs].slice(0, REMEMBERED_GAPS);
    // Two moves that meet in one tick leave a gap of two strides. After a longer one, it has stood still.
    const slackMs = 2 * strideMs + periodMs;
    const rested = gapMs > strideMs && (!isStride || gapMs > slackMs);
    const startMs = rested ? timeMs - strideMs : last.timeMs;
    const needMs = nowMs - startMs;

    // Until more is known, allow for a move that misses its tick.
    const earlier = this.#moves++ > 0 ? this.#needsMs : [needMs + periodMs];
    const needsMs = [needMs, ...earlier].slice(0, REMEMBERED_MOVES);
    if (this.#moves === SETTLING_MOVES) needsMs.length = SETTLING_MOVES - FIRST_MOVES;
    this.#needsMs = needsMs;
    // One stall must not leave everything late for long.
    this.#targetMs = Math.min(Math.max(...needsMs), Math.min(...needsMs) + slackMs) + MARGIN_MS;
    // While it stands at its last position, the delay can change unseen.
    if (samples.length === 1 && nowMs - this.#delayMs >= last.timeMs)
      this.#delayMs = rested ? Math.max(needMs, this.#targetMs) : needMs;
    if (rested && samples.length === 1) last.timeMs = startMs;
    else if (rested) samples.push({ timeMs: startMs, pose: last.pose });
    samples.push({ ...sample, timeMs });
  }
}
