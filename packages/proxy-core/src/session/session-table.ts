import { CloseCode } from '@kiwano/protocol';
import type { ProxyCounts } from '../counts.ts';
import type { Session } from './session.ts';
import type { ShardLink } from './shard-link.ts';
import type { ShardLinks } from './shard-links.ts';

/** `lost` is the end of the grace period. After `replaced`, a newer connection has the avatar. */
export type LeaveReason = 'left' | 'lost' | 'kicked' | 'banned' | 'replaced';

/** Names no shard, so the old host keeps the avatar as unconfirmed until the new one is heard from. */
const UNDECIDED = '?';

interface Parts {
  links: ShardLinks;
  counts: ProxyCounts;
  /** The avatar is no longer this proxy's, so its id may be freed. */
  released(session: Session, reason: LeaveReason): void;
}

/** The sessions of a proxy, and the ways in which a session's stay on a shard ends. */
export class SessionTable {
  readonly byKey = new Map<number, Session>();
  /** Those with no host, for which the dispatcher has not been asked yet. */
  readonly unplaced = new Set<Session>();
  /** Those that wait for a frame or the end of a leave, and since when. */
  readonly waitingSinceMs = new Map<Session, number>();
  readonly #parts: Parts;

  constructor(parts: Parts) {
    this.#parts = parts;
  }

  /** The one way to recover: insert the avatar again, which brings its client a reset and the whole view. */
  reinsert(session: Session, cause: 'shard_lost' | 'gap'): void {
    if (session.leaving) {
      this.end(session);
      return;
    }
    this.#fence(session);
    session.member?.excluded();
    this.waitingSinceMs.delete(session);
    this.unplaced.add(session);
    this.#parts.counts.resets[cause]++;
  }

  /** A newer connection has the avatar. It may not have reached a shard yet, so the avatar is not said to have left. */
  replace(session: Session): void {
    if (session.phase.kind === 'ended') return;
    const outlet = session.delivery?.outlet;
    this.#fence(session);
    this.release(session, 'replaced');
    this.end(session);
    outlet?.close(
      session.mayBeRelocated ? CloseCode.relocated : CloseCode.replaced,
      'a newer connection has this avatar',
    );
  }

  /** Tells a shard to let go of an older insertion. */
  dropStale(link: ShardLink, { key, host, insertion }: Session): void {
    link.drops.push({ session: key, successor: host?.id ?? UNDECIDED, successorInsertion: insertion });
  }

  /** Tells a shard to let go of an avatar that has left. */
  dropGone(link: ShardLink, key: number): void {
    link.drops.push({ session: key, successor: '', successorInsertion: 0 });
  }

  /** The client's part is over. The session stays until its host has confirmed the leave. */
  release(session: Session, reason: LeaveReason): void {
    if (session.leaving) return;
    session.enter({ kind: 'leaving' });
    this.#parts.released(session, reason);
  }

  end(session: Session): void {
    for (const link of this.possibleHosts(session)) this.dropGone(link, session.key);
    session.enter({ kind: 'ended' });
    session.unplace();
    this.byKey.delete(session.key);
    this.unplaced.delete(session);
    this.waitingSinceMs.delete(session);
  }

  #fence(session: Session): void {
    const oldHosts = this.possibleHosts(session);
    session.unplace();
    for (const link of oldHosts) this.dropStale(link, session);
  }

  /** A shard whose frames came early counts too: the handover to it may never arrive. */
  possibleHosts({ host, nextHost, earlyFrames }: Session): ShardLink[] {
    const early = Array.from(earlyFrames?.values() ?? [], ({ from }) => from.id);
    return [...new Set([host?.id, nextHost, ...early])].flatMap((id) => this.#parts.links.get(id ?? '') ?? []);
  }
}
