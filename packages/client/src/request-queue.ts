/** Requests to one allocator. Each keeps a socket open, and a process has only so many. */
const MAX_RUNNING = 64;

/** How often those who wait hear that the queue is moving. */
const PROGRESS_EVERY_MS = 1000;

interface Waiter {
  start(): void;
  progress: (() => void) | undefined;
}

const queues = new Map<string, { running: number; waiting: Set<Waiter>; toldMs: number }>();

/**
 * Runs a request to an allocator in its turn, as a browser would. Node has no such limit, and one process may connect
 * thousands of players at once. `progress` is called while it waits and others are being answered.
 */
export async function inTurn<Result>(
  request: () => Promise<Result>,
  origin: string,
  signal: AbortSignal,
  progress?: () => void,
): Promise<Result> {
  const queue = queues.get(origin) ?? { running: 0, waiting: new Set<Waiter>(), toldMs: -Infinity };
  queues.set(origin, queue);
  if (queue.running < MAX_RUNNING) queue.running++;
  else
    await new Promise<void>((resolve, reject) => {
      signal.throwIfAborted();
      const giveUp = (): void => {
        if (queue.waiting.delete(waiter)) reject(signal.reason);
      };
      const start = (): void => {
        signal.removeEventListener('abort', giveUp);
        resolve();
      };
      const waiter = { start, progress };
      queue.waiting.add(waiter);
      signal.addEventListener('abort', giveUp);
    });
  try {
    const result = await request();
    if (performance.now() - queue.toldMs >= PROGRESS_EVERY_MS) {
      queue.toldMs = performance.now();
      for (const waiter of queue.waiting) waiter.progress?.();
    }
    return result;
  } finally {
    const [next] = queue.waiting;
    queue.waiting.delete(next);
    if (next) next.start();
    else if (--queue.running === 0) queues.delete(origin);
  }
}
