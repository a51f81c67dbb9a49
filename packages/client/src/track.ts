import { LONGEST_STRIDE_MS, type Position, TIME_STEP_MS } from '@kiwano/protocol';
import { poseBetween } from './pose-between.ts';
import {
  FIRST_MOVES,
  GENTLE_RATE,
  HURRY_MS,
  MARGIN_MS,
  REMEMBERED_GAPS,
  REMEMBERED_MOVES,
  SETTLING_MOVES,
  SKIP_MS,
} from './track-tuning.ts';
import type { Pose } from './types.ts';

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
export interface Track {
  /** The moment that is drawn, by the server's clock. */
  timeAt(nowMs: number): number;
  poseAt(nowMs: number, fullTurn?: number): Pose<Position>;
  /** `periodMs` is how often the server sends this neighbor's positions. */
  add(sample: Sample, periodMs: number, nowMs: number): void;
}

export function createTrack(pose: Pose<Position>, firstMs: number, createdMs: number): Track {
  let playedMs = createdMs;
  /** The first is at or before the moment that is drawn. */
  let samples: Sample[] = [{ timeMs: -Infinity, pose }];
  let gapsMs: number[] = [];
  /** For each move, the delay with which it would have come just in time. */
  let needsMs: number[] = [];
  let moves = 0;
  /** From the local clock to the moment that is drawn, so it includes the difference of the two clocks. */
  let delayMs = playedMs - firstMs;
  let targetMs = delayMs;

  function timeAt(nowMs: number): number {
    const errorMs = targetMs - delayMs;
    const mostMs = errorMs < -SKIP_MS ? -errorMs : (nowMs - playedMs) * (errorMs < -HURRY_MS ? 1 : GENTLE_RATE);
    delayMs += Math.max(-mostMs, Math.min(errorMs, mostMs));
    playedMs = nowMs;
    const timeMs = nowMs - delayMs;
    while (samples.length > 1 && samples[1].timeMs <= timeMs) samples.shift();
    return timeMs;
  }

  function poseAt(nowMs: number, fullTurn?: number): Pose<Position> {
    const timeMs = timeAt(nowMs);
    const [from, to] = samples;
    return !to || to.jump || timeMs <= from.timeMs
      ? poseBetween(from.pose, from.pose, 0, fullTurn)
      : poseBetween(from.pose, to.pose, (timeMs - from.timeMs) / (to.timeMs - from.timeMs), fullTurn);
  }

  function add(sample: Sample, periodMs: number, nowMs: number): void {
    timeAt(nowMs);
    const last = samples[samples.length - 1];
    if (sample.timeMs < last.timeMs - SKIP_MS) {
      last.timeMs = -Infinity;
      samples = [last];
      moves = 0;
    }
    const timeMs = Math.max(sample.timeMs, last.timeMs + TIME_STEP_MS);
    const gapMs = timeMs - last.timeMs;
    const strideMs = Math.max(periodMs, [...gapsMs].sort((a, b) => a - b)[gapsMs.length >> 1] ?? 0);
    const isStride = gapMs <= Math.max(LONGEST_STRIDE_MS, 1.5 * periodMs);
    if (isStride) gapsMs = [gapMs, ...gapsMs].slice(0, REMEMBERED_GAPS);
    // Two moves that meet in one tick leave a gap of two strides. After a longer one, it has stood still.
    const slackMs = 2 * strideMs + periodMs;
    const rested = gapMs > strideMs && (!isStride || gapMs > slackMs);
    const startMs = rested ? timeMs - strideMs : last.timeMs;
    const needMs = nowMs - startMs;

    // Until more is known, allow for a move that misses its tick.
    needsMs = [needMs, ...(moves++ > 0 ? needsMs : [needMs + periodMs])].slice(0, REMEMBERED_MOVES);
    if (moves === SETTLING_MOVES) needsMs.length = SETTLING_MOVES - FIRST_MOVES;
    // One stall must not leave everything late for long.
    targetMs = Math.min(Math.max(...needsMs), Math.min(...needsMs) + slackMs) + MARGIN_MS;
    // While it stands at its last position, the delay can change unseen.
    if (samples.length === 1 && nowMs - delayMs >= last.timeMs) delayMs = rested ? Math.max(needMs, targetMs) : needMs;
    if (rested && samples.length === 1) last.timeMs = startMs;
    else if (rested) samples.push({ timeMs: startMs, pose: last.pose });
    samples.push({ ...sample, timeMs });
  }

  return { timeAt, poseAt, add };
}
