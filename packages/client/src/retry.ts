import { FIRST_BACKOFF_MS, MAX_BACKOFF_MS, MAX_TIMER_MS, RUSH_PATIENCE_MS } from './bounds.ts';
import { KiwanoError } from './error.ts';
import { ThrottledError } from './throttled-error.ts';

export interface RetryOptions {
  timeoutMs: number;
  /** The time starts anew when an attempt reports progress, and lasts beyond any time to return. */
  extendable?: boolean;
  /** An attempt that takes longer is given up for the next. */
  attemptTimeoutMs?: number;
  /** Before the first attempt. */
  delayMs?: number;
  signal: AbortSignal | undefined;
  /** Whether another attempt may fare better. */
  passing(error: KiwanoError): boolean;
}

/** What the server asked for, plus a random share of the backoff, so that a refused crowd returns spread out. */
export function retryDelayMs(failures: number, retryAfterMs: number, random: number): number {
  const backoffMs = Math.min(FIRST_BACKOFF_MS * 2 ** (failures - 1), MAX_BACKOFF_MS);
  return retryAfterMs + random * Math.max(backoffMs, retryAfterMs);
}

/** Repeats `attempt`, which must reject when its signal aborts, until it succeeds or time is up. */
export async function retry<T>(
  attempt: (signal: AbortSignal, progress: () => void) => Promise<T>,
  options: RetryOptions,
): Promise<T> {
  const { timeoutMs, attemptTimeoutMs = Infinity, delayMs, signal, passing, extendable } = options;
  const deadline = limit(signal, timeoutMs);
  const startMs = Date.now();
  let allowedMs = timeoutMs;
  const extend = (ms: number): void => {
    if (!extendable) return;
    allowedMs = Date.now() - startMs + ms;
    deadline.restart(ms);
  };
  let last: KiwanoError | undefined;
  try {
    if (delayMs) await pause(delayMs, deadline.signal);
    for (let failures = 1; !deadline.signal.aborted; failures++) {
      const turn = limit(deadline.signal, attemptTimeoutMs);
      try {
        return await attempt(turn.signal, () => extend(timeoutMs));
      } catch (error) {
        if (turn.signal.aborted) continue;
        if (!(error instanceof KiwanoError && passing(error))) throw error;
        last = error;
      } finally {
        turn.clear();
      }
      const { retryAfterMs = 0 } = last;
      // The proxy has spread a throttled crowd already.
      const throttled = last instanceof ThrottledError;
      if (throttled) extend(retryAfterMs + RUSH_PATIENCE_MS);
      await pause(throttled ? retryAfterMs : retryDelayMs(failures, retryAfterMs, Math.random()), deadline.signal);
    }
  } finally {
    deadline.clear();
  }
  if (signal?.aborted) throw new KiwanoError('aborted', 'connecting was aborted', { cause: signal.reason });
  if (!last) throw new KiwanoError('timeout', `the server did not answer within ${allowedMs} ms`);
  const message = `gave up after ${allowedMs} ms: ${last.message}`;
  throw new KiwanoError(last.code, message, { cause: last, retryAfterMs: last.retryAfterMs });
}

export interface Limit {
  signal: AbortSignal;
  stop(): void;
  restart(ms: number): void;
  clear(): void;
}

/** A signal that aborts with `outer`, or after `ms`. */
export function limit(outer: AbortSignal | undefined, ms: number): Limit {
  const controller = new AbortController();
  const stop = (): void => controller.abort();
  let timer: ReturnType<typeof setTimeout> | undefined;
  const restart = (afterMs: number): void => {
    clearTimeout(timer);
    if (afterMs <= MAX_TIMER_MS) timer = setTimeout(stop, afterMs);
  };
  restart(ms);
  outer?.addEventListener('abort', stop);
  if (outer?.aborted) stop();
  return {
    signal: controller.signal,
    stop,
    restart,
    clear(): void {
      clearTimeout(timer);
      outer?.removeEventListener('abort', stop);
    },
  };
}

async function pause(ms: number, outer: AbortSignal): Promise<void> {
  const { signal, clear } = limit(outer, ms);
  if (!signal.aborted) await new Promise((resolve) => signal.addEventListener('abort', resolve));
  clear();
}
