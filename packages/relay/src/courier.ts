import { CloseCode } from '@kiwano/protocol';
import { InputKind } from '@kiwano/rpc/messages';
import type { RelayState } from './relay-state.ts';
import type { Session } from './session.ts';
import type { ShardLink } from './shard-link.ts';

/** For settings that leave it out. */
const MAX_STALL_MS = 10_000;

/** Gets what waits to the clients, and gives up on those who do not read or do not come back. */
export class Courier {
  readonly #state: RelayState;
  readonly #lapsed: (session: Session) => void;
  /** Sessions whose connection broke, oldest first, and when. */
  readonly #detachedAtMs = new Map<Session, number>();

  constructor(state: RelayState, lapsed: (session: Session) => void) {
    this.#state = state;
    this.#lapsed = lapsed;
  }

  detach(session: Session): void {
    if (session.leaving) return;
    session.delivery = undefined;
    this.#detachedAtMs.set(session, this.#state.nowMs);
  }

  /** Call after a shard's tick. */
  flushFor(host: ShardLink): void {
    for (const session of this.#state.undelivered) if (session.host === host) this.#flush(session);
  }

  expire(): void {
    const { nowMs, settings, undelivered } = this.#state;
    for (const [session, atMs] of this.#detachedAtMs) {
      if (nowMs - atMs < settings.resumeGraceMs) break;
      this.#detachedAtMs.delete(session);
      this.#lapsed(session);
    }
    // No update will come to carry these if the host is slow, or there is none.
    const overdueMs = nowMs - 2000 / settings.tickHz;
    for (const session of undelivered) if ((session.delivery?.waitingSinceMs ?? 0) <= overdueMs) this.#flush(session);
  }

  #flush(session: Session): void {
    const state = this.#state;
    const { delivery } = session;
    delivery?.flush();
    if (delivery?.stalledSinceMs === undefined) state.undelivered.delete(session);
    else if (delivery.caughtUp) {
      delivery.stalledSinceMs = undefined;
      if (session.host) session.sendInput(InputKind.reset);
      state.groups.retell(session);
      state.resets.slow_reader++;
    } else if (state.nowMs - delivery.stalledSinceMs >= (state.settings.maxStallMs ?? MAX_STALL_MS)) {
      this.detach(session);
      delivery.outlet.close(CloseCode.tooSlow, 'the client does not read fast enough');
    }
  }
}
