import type { Clock, Timer } from '../pure/clock.ts';

export const SYSTEM_CLOCK: Clock = {
  nowMs: () => performance.now(),
  unixMs: () => Date.now(),
  after(delayMs: number, action: () => void): Timer {
    const timer = setTimeout(action, delayMs);
    return { cancel: () => clearTimeout(timer) };
  },
  every(intervalMs: number, action: () => void): Timer {
    const timer = setInterval(action, intervalMs);
    return { cancel: () => clearInterval(timer) };
  },
  soon(action: () => void): Timer {
    const immediate = setImmediate(action);
    return { cancel: () => clearImmediate(immediate) };
  },
};
