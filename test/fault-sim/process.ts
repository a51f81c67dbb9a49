import type { Codec, LinkEvents } from '@kiwano/rpc/messages';
import type { VirtualTime } from '../support/virtual-time.ts';
import type { Dice } from './dice.ts';

/** A process on the virtual network. It has a clock of its own, and while it is frozen or busy its events queue up. */
export abstract class Process {
  readonly id: string;
  readonly clock;
  alive = true;
  protected readonly time: VirtualTime;
  #queued: (() => void)[] | undefined;
  #pausedUntilMs = 0;
  #frozenUntilMs = 0;
  /** The time that the present step has taken. */
  #spentMs = 0;

  /** `skewMs` is how far its wall clock is off. */
  constructor(id: string, time: VirtualTime, dice: Dice, skewMs = 0) {
    const originMs = dice.between(0, 1e6);
    this.id = id;
    this.time = time;
    this.clock = time.clock({
      nowMs: () => time.nowMs + this.#spentMs + originMs,
      unixMs: () => Math.floor(1e6 + time.nowMs + this.#spentMs + skewMs),
      step: (action) => this.step(action),
    });
  }

  get running() {
    return this.alive && this.time.nowMs >= this.#frozenUntilMs;
  }

  step(action: () => void) {
    if (this.#queued) this.#queued.push(action);
    else if (this.alive) {
      action();
      if (this.#spentMs > 0) this.#pause(this.#spentMs);
      this.#spentMs = 0;
    }
  }

  /** Makes the present step take time. */
  spend(durationMs: number) {
    this.#spentMs += durationMs;
  }

  freeze(forMs: number) {
    this.#frozenUntilMs = this.time.nowMs + forMs;
    this.#pause(forMs);
  }

  /** A promise that settles as a step of this process, so never while it is frozen, and never after its end. */
  await(start: (resolve, reject) => void): Promise<unknown> {
    return new Promise((resolve, reject) =>
      start(
        (value) => this.step(() => resolve(value)),
        (error) => this.step(() => reject(error)),
      ),
    );
  }

  /** The events of its link to another process, with the codec of what comes in. */
  abstract linkTo(other: Process): { events: LinkEvents<unknown>; incoming: Codec<unknown> };

  #pause(forMs: number) {
    this.#queued ??= [];
    this.#pausedUntilMs = Math.max(this.#pausedUntilMs, this.time.nowMs + forMs);
    this.time.at(this.#pausedUntilMs, () => {
      const queued = this.#queued;
      if (!queued || this.time.nowMs < this.#pausedUntilMs) return;
      this.#queued = undefined;
      for (const action of queued) this.step(action);
    });
  }
}
