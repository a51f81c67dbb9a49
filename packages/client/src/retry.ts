import { KiwanoError } from './error.ts';

const FIRST_BACKOFF_MS = 200;
const MAX_BACKOFF_MS = 5000;

/** A timer set for longer than this fires at once. */
const MAX_TIMER_MS = 2 ** 31 - 1;

export interface RetryOptions {
  timeoutMs: number;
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
export async function retry<T>(attempt: (signal: AbortSignal) => Promise<T>, options: RetryOptions): Promise<T> {
  const { timeoutMs, attemptTimeoutMs = Infinity, delayMs, signal, passing } = options;
  const deadline = limit(signal, timeoutMs);
  let last: KiwanoError | undefined;
  try {
    if (delayMs) await pause(delayMs, deadline.signal);
    for (let failures = 1; !deadline.signal.aborted; failures++) {
      const turn = limit(deadline.signal, attemptTimeoutMs);
      try {
        return await attempt(turn.signal);
      } catch (error) {
        if (turn.signal.aborted) continue;
        if (!(error instanceof KiwanoError && passing(error))) throw error;
        last = error;
      } finally {
        turn.clear();
      }
      await pause(retryDelayMs(failures, last.retryAfterMs ?? 0, Math.random()), deadline.signal);
    }
  } finally {
    deadline.clear();
  }
  if (signal?.aborted) throw new KiwanoError('aborted', 'connecting was aborted', { cause: signal.reason });
  if (!last) throw new KiwanoError('timeout', `the server did not answer within ${timeoutMs} ms`);
  const message = `gave up after ${timeoutMs} ms: ${last.message}`;
  throw new KiwanoError(last.code, message, { cause: last, retryAfterMs: last.retryAfterMs });
}

/** A signal that aborts with `outer`, or after `ms`. */
function limit(outer: AbortSignal | undefined, ms: number): { signal: AbortSignal; clear(): void } {
  const controller = new AbortController();
  const stop = (): void => controller.abort();
  const timer = ms > MAX_TIMER_MS ? undefined : setTimeout(stop, ms);
  outer?.addEventListener('abort', stop);
  if (outer?.aborted) stop();
  return {
    signal: controller.signal,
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
