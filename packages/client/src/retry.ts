import { KiwanoError } from './error.ts';

const FIRST_BACKOFF_MS = 200;
const MAX_BACKOFF_MS = 5000;

/** A timer set for longer than this fires at once. */
const MAX_TIMER_MS = 2 ** 31 - 1;

export interface RetryOptions {
  timeoutMs: number;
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
  const { timeoutMs, signal, passing } = options;
  const deadline = new AbortController();
  const stop = (): void => deadline.abort();
  const timer = setTimeout(stop, Math.min(timeoutMs, MAX_TIMER_MS));
  signal?.addEventListener('abort', stop);
  if (signal?.aborted) stop();
  let last: KiwanoError | undefined;
  try {
    for (let failures = 1; !deadline.signal.aborted; failures++) {
      try {
        return await attempt(deadline.signal);
      } catch (error) {
        if (deadline.signal.aborted) break;
        if (!(error instanceof KiwanoError && passing(error))) throw error;
        last = error;
        await pause(retryDelayMs(failures, error.retryAfterMs ?? 0, Math.random()), deadline.signal);
      }
    }
  } finally {
    clearTimeout(timer);
    signal?.removeEventListener('abort', stop);
  }
  if (signal?.aborted) throw new KiwanoError('aborted', 'connecting was aborted', { cause: signal.reason });
  if (!last) throw new KiwanoError('timeout', `the server did not answer within ${timeoutMs} ms`);
  const message = `gave up after ${timeoutMs} ms: ${last.message}`;
  throw new KiwanoError(last.code, message, { cause: last, retryAfterMs: last.retryAfterMs });
}

function pause(ms: number, signal: AbortSignal): Promise<void> {
  return new Promise((resolve) => {
    const timer = setTimeout(wake, Math.min(ms, MAX_TIMER_MS));
    signal.addEventListener('abort', wake);

    function wake(): void {
      clearTimeout(timer);
      signal.removeEventListener('abort', wake);
      resolve();
    }
  });
}
