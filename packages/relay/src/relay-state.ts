import type { Geometry } from '@kiwano/geometry';
import { CloseCode } from '@kiwano/protocol';
import type { InputBatch } from '@kiwano/rpc/messages';
import { Carriers } from './carriers.ts';
import { Groups } from './reach/groups.ts';
import type { Session } from './session.ts';
import type { ShardLink } from './shard-link.ts';

export interface RelaySettings {
  geometry?: Geometry;
  tickHz: number;
  resumeGraceMs: number;
  maxHosted?: number;
  /** Past this, a client gets nothing more until it has read what it has. */
  maxQueuedBytes?: number;
  /** A client that has not caught up after this long is closed. */
  maxStallMs?: number;
}

export interface RelayOutput {
  toShard(id: string, batch: InputBatch): void;
  /** Asks the dispatcher for a shard for each x and y, in world units. Every ticket must get its `routed` call. */
  route(ticket: number, coordinates: number[]): void;
  /** The avatar is no longer this proxy's, so its id may be freed. */
  released(session: Session): void;
  /** An avatar's message of so many bytes has gone to so many of this proxy's avatars. */
  delivered?(from: string, bytes: number, receivers: number): void;
}

export type ResetCause = 'shard_lost' | 'gap' | 'slow_reader';

/** Names no shard, so the old host keeps the avatar as hearsay until the new one is heard from. */
const UNDECIDED = '?';

/** What the parts of a relay share, and the ways in which a session's stay on a shard ends. */
export class RelayState {
  readonly settings: RelaySettings;
  readonly output: RelayOutput;
  nowMs = 0;
  /** Whether the batch in hand has a later one waiting behind it. */
  behind = false;
  readonly links = new Map<string, ShardLink>();
  /** Shards whose link broke a moment ago, and when. Another shard may not know yet, and hand an avatar to one. */
  readonly lostAtMs = new Map<string, number>();
  readonly groups: Groups = new Groups(this);
  readonly sessions = new Map<number, Session>();
  readonly carriers: Carriers = new Carriers(this);
  /** Those with no host, for which the dispatcher has not been asked yet. */
  readonly unplaced = new Set<Session>();
  /** Those that wait for a frame or the end of a leave, and since when. */
  readonly waitingSinceMs = new Map<Session, number>();
  /** Those whose delivery has records waiting, or has stalled. */
  readonly undelivered = new Set<Session>();
  readonly resets: Record<ResetCause, number> = { shard_lost: 0, gap: 0, slow_reader: 0 };
  /** The only error that shards send. */
  notNeighborErrors = 0;

  constructor(settings: RelaySettings, output: RelayOutput) {
    this.settings = settings;
    this.output = output;
  }

  /** How long what is on its way through shards may take. */
  get patienceMs(): number {
    return 2000 + 3000 / this.settings.tickHz;
  }

  /** The one way to recover: insert the avatar again, which brings its client a reset and the whole view. */
  reinsert(session: Session, cause: ResetCause): void {
    if (session.leaving) {
      this.end(session);
      return;
    }
    this.#fence(session);
    session.carriage?.excluded();
    this.waitingSinceMs.delete(session);
    this.unplaced.add(session);
    this.resets[cause]++;
  }

  /** A newer connection has the avatar. It may not have reached a shard yet, so the avatar is not said to have left. */
  replace(session: Session): void {
    const outlet = session.delivery?.outlet;
    session.replaced = true;
    this.#fence(session);
    this.end(session);
    outlet?.close(CloseCode.replaced, 'a newer connection has this avatar');
  }

  /** Tells a shard to let go of an older insertion. */
  dropStale(link: ShardLink, { key, host, insertion }: Session): void {
    link.drops.push({ session: key, successor: host?.id ?? UNDECIDED, successorInsertion: insertion });
  }

  /** Tells a shard to let go of an avatar that has left. */
  dropGone(link: ShardLink, key: number): void {
    link.drops.push({ session: key, successor: '', successorInsertion: 0 });
  }

  end(session: Session): void {
    for (const link of this.#possibleHosts(session)) this.dropGone(link, session.key);
    this.release(session);
    session.host = session.earlyFrames = undefined;
    this.sessions.delete(session.key);
    this.unplaced.delete(session);
    this.waitingSinceMs.delete(session);
  }

  release(session: Session): void {
    if (session.leaving) return;
    session.leaving = true;
    session.delivery = undefined;
    this.groups.remove(session);
    this.output.released(session);
  }

  enqueue(session: Session, record: Uint8Array): void {
    const { delivery } = session;
    if (delivery?.outlet.carriage) delivery.outlet.carriage.takeRecord(record);
    else if (delivery) {
      delivery.enqueue(record, this.nowMs);
      this.undelivered.add(session);
    }
  }

  #fence(session: Session): void {
    const oldHosts = this.#possibleHosts(session);
    session.unplace();
    for (const link of oldHosts) this.dropStale(link, session);
  }

  /** A shard whose frames came early counts too: the handover to it may never arrive. */
  #possibleHosts({ host, nextHost, earlyFrames }: Session): ShardLink[] {
    const early = Array.from(earlyFrames?.values() ?? [], ({ from }) => from.id);
    return [...new Set([host?.id, nextHost, ...early])].flatMap((id) => this.links.get(id ?? '') ?? []);
  }
}
