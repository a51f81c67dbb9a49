import { setTimeout as sleep } from 'node:timers/promises';
import { CloseCode } from '@kiwano/protocol';
import type { Sessions } from '@kiwano/proxy-core';
import type { WebSocketListener } from './websocket-listener.ts';

/** Two of an allocator's polls, after which it sends nobody back here. */
const NOTICE_MS = 700;

/** Fifty clients a second trouble no other proxy, so a small crowd need not take all the time there is. */
const MAX_SPACING_MS = 20;

/** Time lost in a longer stall is shared among those who are left, who would otherwise all go at once. */
const MAX_CATCH_UP_MS = 20;

/** The rest of the time is for the last clients to answer. */
const MOVING_SHARE = 0.8;

/** How long clients get to answer a close, and then the shards to confirm the last joins and leaves. */
const GOODBYE_MS = 1000;
const STEP_MS = 10;

async function waitFor(condition: () => boolean): Promise<void> {
  const deadlineMs = performance.now() + GOODBYE_MS;
  while (!condition() && performance.now() < deadlineMs) await sleep(STEP_MS);
}

/** Tells the clients of a closed listener to come back elsewhere, at an even pace within `timeoutMs`. */
export async function drain(listener: WebSocketListener, sessions: Sessions, timeoutMs: number): Promise<void> {
  const noticeMs = listener.connections.size > 0 ? Math.min(NOTICE_MS, timeoutMs / 4) : 0;
  await sleep(noticeMs);
  const connections = [...listener.connections];
  const endMs = performance.now() + MOVING_SHARE * timeoutMs - noticeMs;
  let dueMs = performance.now();
  for (const [index, connection] of connections.entries()) {
    if (dueMs > performance.now()) await sleep(dueMs - performance.now());
    dueMs = Math.max(dueMs, performance.now() - MAX_CATCH_UP_MS);
    dueMs += Math.min(MAX_SPACING_MS, (endMs - dueMs) / (connections.length - index));
    connection.close(CloseCode.draining, 'this proxy is shutting down');
  }
  await waitFor(() => listener.connections.size === 0);
  listener.shut();
  if (timeoutMs > 0) await waitFor(() => sessions.settled);
}
