/** Like `PING_REF`, it is no request's. */
export const CLOCK_REF = -1;

const FIRST_PAUSE_MS = 500;
const LONGEST_PAUSE_MS = 30_000;

/** The quickest of so many exchanges is believed, since it has had the least room for a one-sided delay. */
const READINGS = 6;

/** The server's clock, as far as one connection can tell it. It asks only once the time is first wanted. */
export interface ServerClock {
  now(): number;
  /** Takes the answer to a ping, which has no time if the server could not give it at once. */
  read(unixMs: number | undefined): void;
  stop(): void;
}

/** `welcomeMs` is left out by a server that keeps no times. */
export function createServerClock(welcomeMs: number | undefined, ping: () => void): ServerClock {
  let offsetMs = (welcomeMs ?? Date.now()) - performance.now();
  let readings: { roundTripMs: number; offsetMs: number }[] = [];
  let askedMs = 0;
  let pauseMs = 0;
  let timer: ReturnType<typeof setTimeout> | undefined;

  function ask(): void {
    pauseMs = Math.min(2 * pauseMs || FIRST_PAUSE_MS, LONGEST_PAUSE_MS);
    askedMs = performance.now();
    if (welcomeMs !== undefined) ping();
  }

  return {
    now(): number {
      if (pauseMs === 0) ask();
      return Math.round(performance.now() + offsetMs);
    },
    read(unixMs: number | undefined): void {
      timer = setTimeout(ask, pauseMs);
      if (unixMs === undefined) return;
      const roundTripMs = performance.now() - askedMs;
      const reading = { roundTripMs, offsetMs: unixMs - askedMs - roundTripMs / 2 };
      // A reading is off by half its round trip at most, so past that a clock has been set, or the device has slept.
      const agreeing = readings.filter(
        (old) => Math.abs(old.offsetMs - reading.offsetMs) <= (old.roundTripMs + roundTripMs) / 2 + 2,
      );
      readings = [reading, ...agreeing].slice(0, READINGS);
      offsetMs = readings.reduce((a, b) => (b.roundTripMs < a.roundTripMs ? b : a)).offsetMs;
    },
    stop(): void {
      clearTimeout(timer);
      pauseMs = LONGEST_PAUSE_MS;
    },
  };
}
