import type { Pace } from './time.ts';

/** Ticks may fill this share of the time. The rest is for inputs, probes and the garbage collector. */
const MAX_BUSY = 0.8;

/** The weight of the newest tick in the averages: one slow tick changes little, a second of them decides. */
const SMOOTHING = 0.15;

/** A tick that took longer than this many steps counts as this long: the machine may have stalled in the middle of it. */
const MAX_SAMPLE_STEPS = 2;

/** Under any overload a shard still aims at one tick a second. */
const SLOWEST_TICK_MS = 1000;

/**
 * Chooses when to tick. Ticks fall on multiples of the period, the same on every shard. An overloaded shard
 * takes every second or third of them, at an even pace, and never hurries to make up for those it missed.
 */
export class Pacer {
  readonly periodMs: number;
  /** Periods from one tick to the next. */
  stride = 1;
  #workMs = 0;
  #delayMs = 0;
  #lateSinceMs: number | undefined;

  constructor(tickHz: number) {
    this.periodMs = 1000 / tickHz;
  }

  /** The first tick after a moment. */
  nextTickAfter(unixMs: number): number {
    const stepMs = this.periodMs * this.stride;
    return (Math.floor(unixMs / stepMs) + 1) * stepMs;
  }

  /** `workMs` is all that the shard did for a tick, and `delayMs` how late that tick began. */
  record(workMs: number, delayMs: number, nowMs: number): void {
    this.#workMs += SMOOTHING * (Math.min(workMs, MAX_SAMPLE_STEPS * this.periodMs * this.stride) - this.#workMs);
    this.#delayMs += SMOOTHING * (delayMs - this.#delayMs);
    const needed = this.#workMs / (MAX_BUSY * this.periodMs);
    // Speeding up needs room to spare, or the pace would flap.
    if (needed > this.stride) this.stride = Math.min(Math.ceil(needed), Math.ceil(SLOWEST_TICK_MS / this.periodMs));
    else if (needed < 0.85 * (this.stride - 1)) this.stride--;
    const late = this.stride > 1 || this.#delayMs > this.periodMs;
    this.#lateSinceMs = late ? (this.#lateSinceMs ?? nowMs) : undefined;
  }

  pace(nowMs: number): Pace {
    return { busy: this.#workMs / this.periodMs, lateForMs: Math.round(nowMs - (this.#lateSinceMs ?? nowMs)) };
  }
}
