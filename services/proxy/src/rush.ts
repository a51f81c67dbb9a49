import { performance } from 'node:perf_hooks';

/** More upgrades than this in a second are a rush. */
const RUSH_UPGRADES = 100;

/** It lasts until those who linger in the newcomers' views are gone too. */
const AFTERMATH_MS = 3000;

/** However long it lasts, nobody is a newcomer for longer than this. */
const NEWCOMER_MS = 30_000;

/** Newcomers are served in pieces that delay nobody, with a rest after each. */
const SLICE_MS = 2;

/** The rest is long while the process has lately been this busy, which counts its waits for a processor too. */
const REST_MS = { none: 0, short: 2, long: 18 };
const BUSY = 0.3;
const LATELY_MS = 100;

/**
 * Keeps a rush of joins from slowing those who play already. The newcomers' handshakes and writes wait in line for
 * spare time, and each connection has at most one place in it.
 */
export class Rush {
  #line: { job: () => void; laterMs: number }[] = [];
  #served = 0;
  #timer: NodeJS.Timeout | undefined;
  #lastUse = performance.eventLoopUtilization();
  #restMs = REST_MS.long;
  #secondStartMs = -Infinity;
  #upgrades = 0;
  #untilMs = -Infinity;
  #hurryUntilMs = -Infinity;

  /** Counts an upgrade, and returns whether it is part of a rush. */
  noteUpgrade(): boolean {
    const nowMs = performance.now();
    if (nowMs - this.#secondStartMs >= 1000) [this.#secondStartMs, this.#upgrades] = [nowMs, 0];
    if (++this.#upgrades > RUSH_UPGRADES && nowMs >= this.#hurryUntilMs) this.#untilMs = nowMs + AFTERMATH_MS;
    return nowMs < this.#untilMs;
  }

  /** For so long there is no rush, and the line is served without rest. */
  hurry(forMs: number): void {
    this.#untilMs = -Infinity;
    this.#hurryUntilMs = performance.now() + forMs;
  }

  isNewcomer(arrivedMs: number): boolean {
    return performance.now() < Math.min(this.#untilMs, arrivedMs + NEWCOMER_MS);
  }

  /** `laterMs` is the work that the job will cause outside of its turn, which counts against it too. */
  defer(job: () => void, laterMs: number = 0): void {
    this.#line.push({ job, laterMs });
    this.#timer ??= setTimeout(() => this.#serve(), 0);
  }

  #serve(): void {
    for (let endMs = performance.now() + SLICE_MS; this.#served < this.#line.length && performance.now() < endMs; ) {
      const { job, laterMs } = this.#line[this.#served++];
      job();
      endMs -= laterMs;
    }
    if (2 * this.#served >= this.#line.length) [this.#line, this.#served] = [this.#line.slice(this.#served), 0];
    this.#timer = this.#line.length > 0 ? setTimeout(() => this.#serve(), this.#chooseRest()) : undefined;
  }

  #chooseRest(): number {
    if (performance.now() < this.#hurryUntilMs) return REST_MS.none;
    const { idle, active, utilization } = performance.eventLoopUtilization(this.#lastUse);
    if (idle + active >= LATELY_MS) {
      this.#lastUse = performance.eventLoopUtilization();
      // A use measured long ago says nothing of the rush that has just begun.
      this.#restMs = utilization > BUSY || idle + active > 10 * LATELY_MS ? REST_MS.long : REST_MS.short;
    }
    return this.#restMs;
  }
}
