const FIRST_PAUSE_MS = 500;
const LONGEST_PAUSE_MS = 30_000;

/** The quickest of so many exchanges is believed, since it has had the least room for a one-sided delay. */
const READINGS = 6;

/** The server's clock, as far as one connection can tell it. It asks only once the time is first wanted. */
export class ServerClock {
  readonly #ping: (() => void) | undefined;
  #offsetMs: number;
  #readings: { roundTripMs: number; offsetMs: number }[] = [];
  #askedMs = 0;
  #pauseMs = 0;
  #timer: ReturnType<typeof setTimeout> | undefined;

  /** `unixMs` is the welcome's, which a server that keeps no times leaves out. */
  constructor(unixMs: number | undefined, ping: () => void) {
    this.#offsetMs = (unixMs ?? Date.now()) - performance.now();
    this.#ping = unixMs === undefined ? undefined : ping;
  }

  now(): number {
    if (this.#pauseMs === 0) this.#ask();
    return Math.round(performance.now() + this.#offsetMs);
  }

  /** Takes the answer to a ping, which has no time if the server could not give it at once. */
  read(unixMs: number | undefined): void {
    this.#timer = setTimeout(() => this.#ask(), this.#pauseMs);
    if (unixMs === undefined) return;
    const roundTripMs = performance.now() - this.#askedMs;
    const reading = { roundTripMs, offsetMs: unixMs - this.#askedMs - roundTripMs / 2 };
    // A reading is off by half its round trip at most, so past that a clock has been set, or the device has slept.
    const agreeing = this.#readings.filter(
      (old) => Math.abs(old.offsetMs - reading.offsetMs) <= (old.roundTripMs + roundTripMs) / 2 + 2,
    );
    this.#readings = [reading, ...agreeing].slice(0, READINGS);
    this.#offsetMs = this.#readings.reduce((a, b) => (b.roundTripMs < a.roundTripMs ? b : a)).offsetMs;
  }

  stop(): void {
    clearTimeout(this.#timer);
    this.#pauseMs = LONGEST_PAUSE_MS;
  }

  #ask(): void {
    this.#pauseMs = Math.min(2 * this.#pauseMs || FIRST_PAUSE_MS, LONGEST_PAUSE_MS);
    this.#askedMs = performance.now();
    this.#ping?.();
  }
}
