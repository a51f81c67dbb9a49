import { setTimeout as sleep } from 'node:timers/promises';
import { CloseCode } from '@kiwano/protocol';
import type { Sessions } from '@kiwano/proxy-core';
import type { ClientSocket } from './client-socket.ts';
import type { WebSocketListener } from './websocket-listener.ts';

/** Two of an allocator's polls, after which it sends nobody back here. */
const NOTICE_MS = 700;

/** Fifty clients a second trouble no other proxy, so a small crowd need not take all the time there is. */
const MAX_SPACING_MS = 20;

/** Time lost in a longer stall is shared among those who are left, who would otherwise all go at once. */
const MAX_CATCH_UP_MS = 20;

/** The rest of the time is for the last clients to answer. */
const MOVING_SHARE = 0.8;

/** A move takes about this much longer than the time for which both proxies get its messages. */
const MOVE_MARGIN_MS = 1500;

/** A client whose move has failed is asked again within this time. */
const ASK_AGAIN_MS = 500;

/** How long clients get to answer a close, and then the shards to confirm the last joins and leaves. */
const GOODBYE_MS = 1000;
const STEP_MS = 10;

async function waitFor(condition: () => boolean, limitMs: number = GOODBYE_MS): Promise<void> {
  const deadlineMs = performance.now() + limitMs;
  while (!condition() && performance.now() < deadlineMs) await sleep(STEP_MS);
}

const sendAway = (connection: ClientSocket): void =>
  connection.close(CloseCode.draining, 'this proxy is shutting down');

/** Acts on each at an even pace, and on the last by `endMs`. */
async function inTurns(
  connections: ClientSocket[],
  endMs: number,
  act: (connection: ClientSocket) => void,
): Promise<void> {
  let dueMs = performance.now();
  for (const [index, connection] of connections.entries()) {
    if (dueMs > performance.now()) await sleep(dueMs - performance.now());
    dueMs = Math.max(dueMs, performance.now() - MAX_CATCH_UP_MS);
    dueMs += Math.min(MAX_SPACING_MS, (endMs - dueMs) / (connections.length - index));
    act(connection);
  }
}

/**
 * Sends the clients of a closed listener elsewhere, at an even pace within `timeoutMs`. Those that can move are asked
 * to. The others, and those that have not moved in time, are closed and told to come back.
 */
export async function drain(listener: WebSocketListener, sessions: Sessions, timeoutMs: number): Promise<void> {
  const startMs = performance.now();
  const noticeMs = listener.connections.size > 0 ? Math.min(NOTICE_MS, timeoutMs / 4) : 0;
  await sleep(noticeMs);
  const connections = [...listener.connections];
  const closeByMs = startMs + MOVING_SHARE * timeoutMs;
  const moveByMs = Math.max(closeByMs, startMs + timeoutMs - 2 * GOODBYE_MS);
  const askByMs = Math.min(closeByMs, moveByMs - sessions.time.patienceMs - MOVE_MARGIN_MS);
  const mayMove = askByMs > performance.now() && connections.some(({ relocatable }) => relocatable);

  const moving = new Set<ClientSocket>();
  const ask = (connection: ClientSocket): void => {
    if (mayMove && connection.askToMove()) moving.add(connection);
    else {
      moving.delete(connection);
      sendAway(connection);
    }
  };
  const repeating = setInterval(() => moving.forEach(ask), ASK_AGAIN_MS);
  await inTurns(connections, mayMove ? askByMs : closeByMs, ask);
  await waitFor(() => moving.size === 0 || listener.connections.size === 0, moveByMs - performance.now());
  clearInterval(repeating);
  moving.forEach(sendAway);

  await waitFor(() => listener.connections.size === 0);
  listener.shut();
  if (timeoutMs > 0) await waitFor(() => sessions.settled);
}
