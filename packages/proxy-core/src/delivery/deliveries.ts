import { CloseCode } from '@kiwano/protocol';
import { InputKind, type PackedReader } from '@kiwano/rpc/messages';
import type { ProxyCounts } from '../counts.ts';
import type { Session } from '../session/session.ts';
import type { ProxyTime, SessionSettings } from '../session/settings.ts';
import type { ShardLink } from '../session/shard-link.ts';
import type { Delivery } from './delivery.ts';
import type { ViewChannel } from './outlet.ts';

interface Parts {
  settings: SessionSettings;
  time: ProxyTime;
  counts: ProxyCounts;
  /** A client has missed records, and can read again. */
  caughtUp(session: Session): void;
}

/** Gets what waits to the clients, and gives up on those who do not read. */
export class Deliveries {
  readonly #parts: Parts;
  /** Those whose delivery has records waiting, or has stalled. */
  readonly #waiting = new Set<Session>();
  /** Those who get mail with the batch in hand. */
  readonly #withMail = new Set<Session>();
  /** Sessions whose connection broke, oldest first. */
  readonly #detached = new Set<Session>();

  constructor(parts: Parts) {
    this.#parts = parts;
  }

  /** The record goes out with the next update. */
  enqueue(session: Session, record: Uint8Array): void {
    const { delivery } = session;
    if (delivery?.outlet.member) delivery.outlet.member.takeRecord(record);
    else if (delivery) {
      delivery.enqueue(record, this.#parts.time.nowMs);
      this.#waiting.add(session);
    }
  }

  /** A message that has waited for its fence goes out with the batch in hand, as its receiver's update may have gone. */
  enqueueMail(session: Session, record: Uint8Array, waited: boolean): void {
    if (session.member) session.member.takeMail(record);
    else this.enqueue(session, record);
    if (waited) this.holdUpdate(session);
  }

  holdUpdate(session: Session): void {
    if (!session.member) this.#withMail.add(session);
  }

  /** With `behind`, a later update is here already, and the two share one write. */
  update(session: Session, frame: PackedReader, unixMs: number, behind: boolean): void {
    const hold = behind || (this.#withMail.size > 0 && this.#withMail.has(session));
    const { delivery } = session;
    delivery?.update(frame.bytes, frame.offset, frame.payloadEnd, unixMs, this.#parts.time.nowMs, hold);
    if (hold || delivery?.stalledSinceMs !== undefined) this.#waiting.add(session);
  }

  channelOf(session: Session): ViewChannel {
    const delivery = session.delivery as Delivery;
    return (
      session.member?.channel ?? {
        shared: false,
        get resets(): number {
          return delivery.resets;
        },
        get behind(): boolean {
          return !delivery.hasRoom;
        },
        get closed(): boolean {
          return session.delivery !== delivery;
        },
        show: (record: Uint8Array): void => {
          delivery.allowFor(record);
          this.enqueue(session, record);
        },
      }
    );
  }

  detach(session: Session): void {
    if (session.phase.kind !== 'connected') return;
    session.enter({ kind: 'detached', sinceMs: this.#parts.time.nowMs });
    this.#detached.add(session);
  }

  /** Those whose grace period is over. */
  *lapsed(): Iterable<Session> {
    const { time, settings } = this.#parts;
    for (const session of this.#detached) {
      const { phase } = session;
      if (phase.kind === 'detached' && time.nowMs - phase.sinceMs < settings.resumeGraceMs) break;
      this.#detached.delete(session);
      if (phase.kind === 'detached') yield session;
    }
  }

  /** Sends what a shard's tick had no update to carry. */
  flushFor(host: ShardLink): void {
    for (const session of this.#waiting) if (session.host === host || this.#withMail.has(session)) this.#flush(session);
    this.#withMail.clear();
  }

  /** No update will come to carry these if the host is quiet or slow, or there is none. */
  flushOverdue(): void {
    const { time, settings } = this.#parts;
    const overdueMs = time.nowMs - 2000 / settings.tickHz;
    for (const session of this.#waiting)
      if (session.host?.quiet || (session.delivery?.waitingSinceMs ?? 0) <= overdueMs) this.#flush(session);
  }

  #flush(session: Session): void {
    const { time, settings, counts, caughtUp } = this.#parts;
    const { delivery } = session;
    delivery?.flush();
    if (delivery?.stalledSinceMs === undefined) this.#waiting.delete(session);
    else if (delivery.caughtUp) {
      delivery.stalledSinceMs = undefined;
      if (session.host) session.sendInput(InputKind.reset);
      caughtUp(session);
      counts.resets.slow_reader++;
    } else if (time.nowMs - delivery.stalledSinceMs >= settings.maxStallMs) {
      this.detach(session);
      delivery.outlet.close(CloseCode.tooSlow, 'the client does not read fast enough');
    }
  }
}
