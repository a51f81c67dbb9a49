export interface Timer {
  cancel(): void;
}

/** Time and timers. The services give the logic the system's, and the fault simulator a virtual one. */
export interface Clock {
  /** Never runs backwards. It means nothing to another process. */
  nowMs(): number;
  unixMs(): number;
  after(delayMs: number, action: () => void): Timer;
  every(intervalMs: number, action: () => void): Timer;
  /** Runs once the input that is waiting now has been read. */
  soon(action: () => void): Timer;
}

export function delay(clock: Clock, delayMs: number): Promise<void> {
  return new Promise((resolve) => clock.after(delayMs, resolve));
}

/** A clock whose timers all end when it is stopped, so that its users need no cleanup of their own. */
export class ScopedClock implements Clock {
  readonly nowMs: () => number;
  readonly unixMs: () => number;
  readonly #base: Clock;
  readonly #pending = new Set<Timer>();
  #stopped = false;

  constructor(base: Clock) {
    this.#base = base;
    this.nowMs = () => base.nowMs();
    this.unixMs = () => base.unixMs();
  }

  get stopped(): boolean {
    return this.#stopped;
  }

  after(delayMs: number, action: () => void): Timer {
    return this.#once((run) => this.#base.after(delayMs, run), action);
  }

  every(intervalMs: number, action: () => void): Timer {
    return this.#track(this.#base.every(intervalMs, action));
  }

  soon(action: () => void): Timer {
    return this.#once((run) => this.#base.soon(run), action);
  }

  stop(): void {
    this.#stopped = true;
    for (const timer of this.#pending) timer.cancel();
  }

  #once(start: (run: () => void) => Timer, action: () => void): Timer {
    const timer = this.#track(
      start(() => {
        this.#pending.delete(timer);
        action();
      }),
    );
    return timer;
  }

  #track(started: Timer): Timer {
    const timer = {
      cancel: (): void => {
        this.#pending.delete(timer);
        started.cancel();
      },
    };
    if (this.#stopped) started.cancel();
    else this.#pending.add(timer);
    return timer;
  }
}
