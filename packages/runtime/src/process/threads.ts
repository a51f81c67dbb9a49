import { readdirSync } from 'node:fs';
import { getPriority, setPriority } from 'node:os';
import { setFlagsFromString } from 'node:v8';

const LOWEST_PRIORITY = 19;
const STEPS_DOWN = 8;

/**
 * Lets the event loop go ahead of V8's four threads for compiling and collecting, which would otherwise crowd it off
 * a core or two just when the load changes. Only Linux gives threads priorities of their own.
 */
export function favorEventLoop(): void {
  if (process.platform !== 'linux') return;
  try {
    const priority = Math.min(getPriority() + STEPS_DOWN, LOWEST_PRIORITY);
    for (const thread of readdirSync('/proc/self/task').map(Number))
      if (thread !== process.pid) setPriority(thread, priority);
  } catch {
    // A sandbox may forbid it, and all still works.
  }
}

/** For a process that keeps its core busy, as its neighbors do theirs: helpers of a short collection would only be waited for. */
export function collectAlone(): void {
  setFlagsFromString('--no-parallel-scavenge');
}
