import { ApiError } from './api-error.ts';
import type { ServerApi, WorldEvent } from './api-types.ts';

/** Under the idle timeout of any usual ingress. */
const WAIT_MS = 10_000;
const FIRST_RETRY_MS = 100;
const LONGEST_RETRY_MS = 2000;
/** It outlasts a restart of the allocators, or a failover of Redis. */
const RETRY_FOR_MS = 60_000;

export interface EventsOptions {
  /** A cursor from `onCursor`. Without it, reading starts at the oldest event that is kept. */
  after?: string;
  /** Gets a cursor once the loop has handled every event up to it. Store it, to go on there after a restart. */
  onCursor?(cursor: string): unknown;
  /**
   * The reader fell behind, and events are lost to it. Reading then goes on at the oldest event that is kept.
   * Without this, the loop throws an `ApiError` with the status 410.
   */
  onGap?(): unknown;
  /** How long to keep trying while the world does not answer. The default is a minute. */
  retryForMs?: number;
  /** Ends the loop, without an error. */
  signal?: AbortSignal;
}

function pause(ms: number, signal: AbortSignal | undefined): Promise<void> {
  return new Promise((resolve) => {
    const end = (): void => {
      clearTimeout(timer);
      signal?.removeEventListener('abort', end);
      resolve();
    };
    const timer = setTimeout(end, ms);
    signal?.addEventListener('abort', end);
  });
}

const mayPass = (error: unknown): boolean =>
  !(error instanceof ApiError) || error.status >= 500 || error.status === 429;

/** `readEvents` must reject once the signal aborts. */
export async function* followEvents<Game>(
  readEvents: ServerApi<Game>['readEvents'],
  { after, onCursor, onGap, retryForMs = RETRY_FOR_MS, signal }: EventsOptions,
): AsyncGenerator<WorldEvent<Game>, void, undefined> {
  const readPage = async (): Promise<Awaited<ReturnType<typeof readEvents>> | undefined> => {
    let deadlineMs: number | undefined;
    for (let delayMs = FIRST_RETRY_MS; !signal?.aborted; delayMs = Math.min(2 * delayMs, LONGEST_RETRY_MS)) {
      try {
        return await readEvents({ after, waitMs: WAIT_MS });
      } catch (error) {
        if (signal?.aborted) break;
        if (onGap && after !== undefined && error instanceof ApiError && error.status === 410) {
          await onGap();
          after = undefined;
          continue;
        }
        deadlineMs ??= performance.now() + retryForMs;
        if (!mayPass(error) || performance.now() >= deadlineMs) throw error;
        await pause(delayMs, signal);
      }
    }
    return undefined;
  };

  for (let page = await readPage(); page; page = await readPage()) {
    for (const event of page.events) {
      if (signal?.aborted) return;
      yield event;
    }
    if (page.next !== after) await onCursor?.(page.next);
    after = page.next;
  }
}
