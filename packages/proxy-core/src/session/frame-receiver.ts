import { ServerRecord } from '@kiwano/protocol';
import { FrameKind, PackedReader } from '@kiwano/rpc/messages';
import type { ProxyCounts } from '../counts.ts';
import type { Deliveries } from '../delivery/deliveries.ts';
import type { Session } from './session.ts';
import type { SessionTable } from './session-table.ts';
import type { ProxyTime } from './settings.ts';
import type { ShardLink } from './shard-link.ts';
import type { ShardLinks } from './shard-links.ts';

/** Past this many frames behind a missing one, it counts as lost without more waiting. */
const MAX_EARLY_FRAMES = 256;

const decoder = new TextDecoder();

interface Parts {
  time: ProxyTime;
  counts: ProxyCounts;
  links: ShardLinks;
  table: SessionTable;
  deliveries: Deliveries;
  /** `frame` is valid only during the call. */
  sinkFrame(from: ShardLink, frame: PackedReader, unixMs: number): void;
}

/** Hands a shard's frames to their sessions. Around a transfer they come from two shards, and are put in order. */
export class FrameReceiver {
  readonly #parts: Parts;
  /** Whether the batch in hand has a later one waiting behind it. */
  #behind = false;

  constructor(parts: Parts) {
    this.#parts = parts;
  }

  receive(from: ShardLink, frames: Uint8Array, unixMs: number, behind: boolean): void {
    const { table, links, sinkFrame } = this.#parts;
    this.#behind = behind;
    for (const frame = new PackedReader(frames); frame.next(); ) {
      const session = table.byKey.get(frame.session);
      // Also for an avatar that has left or been inserted again, as its next host must be told to let go.
      if (frame.kind === FrameKind.handover) links.open(decoder.decode(frame.payload()));
      if (frame.kind === FrameKind.sink) sinkFrame(from, frame, unixMs);
      else if (frame.kind === FrameKind.kept) session?.inheritFromFrame(frame);
      else if (!session) {
        if (frame.kind !== FrameKind.left && frame.kind !== FrameKind.replaced) table.dropGone(from, frame.session);
      } else if (frame.kind === FrameKind.replaced) table.replace(session);
      else if (frame.insertion !== session.insertion) table.dropStale(from, session);
      else if (frame.sequence === session.lastFrame + 1) this.#applyInOrder(session, from, frame, unixMs);
      else if (frame.sequence > session.lastFrame) this.#holdBack(session, from, frame, unixMs);
    }
  }

  #holdBack(session: Session, from: ShardLink, frame: PackedReader, unixMs: number): void {
    const { table, time } = this.#parts;
    session.earlyFrames ??= new Map();
    session.earlyFrames.set(frame.sequence, { from, unixMs, item: frame.item() });
    if (!table.waitingSinceMs.has(session)) table.waitingSinceMs.set(session, time.nowMs);
    if (session.earlyFrames.size > MAX_EARLY_FRAMES) table.reinsert(session, 'gap');
  }

  #applyInOrder(session: Session, from: ShardLink, frame: PackedReader, unixMs: number): void {
    const { table, links, time } = this.#parts;
    const wasWaiting = session.nextHost !== undefined || session.earlyFrames !== undefined;
    this.#apply(session, from, frame, unixMs);
    for (let early = session.takeEarlyFrame(); early; early = session.takeEarlyFrame()) {
      const held = new PackedReader(early.item);
      held.next();
      this.#apply(session, early.from, held, early.unixMs);
    }

    const { placement } = session;
    if (placement.kind === 'unplaced') return;
    const handedOver = placement.kind === 'handedOver';
    if (handedOver ? links.isLost(placement.next) : !placement.host.linked) table.reinsert(session, 'shard_lost');
    else if (handedOver || session.earlyFrames) table.waitingSinceMs.set(session, time.nowMs);
    else if (wasWaiting && !session.leaving) table.waitingSinceMs.delete(session);
  }

  #apply(session: Session, from: ShardLink, frame: PackedReader, unixMs: number): void {
    const { table, deliveries, counts } = this.#parts;
    session.hearFrom(from, frame.sequence);
    switch (frame.kind) {
      case FrameKind.update:
        if (session.travelsUnderWay === 0) deliveries.update(session, frame, unixMs, this.#behind);
        break;
      case FrameKind.traveled:
        session.travelsUnderWay--;
        break;
      case FrameKind.confirmed:
        session.takeConfirmation();
        break;
      case FrameKind.reply:
        // The only error that shards send.
        if (frame.bytes[frame.offset] === ServerRecord.error) counts.refusals.not_neighbor++;
        deliveries.enqueue(session, frame.payload());
        break;
      case FrameKind.handover:
        session.placement = { kind: 'handedOver', host: from, next: decoder.decode(frame.payload()) };
        session.member?.excluded();
        break;
      case FrameKind.included:
        session.member?.included();
        break;
      case FrameKind.view: {
        const ids: string[] = [];
        while (frame.offset < frame.payloadEnd) ids.push(frame.text());
        session.member?.takeView(ids);
        session.onView?.(ids);
        break;
      }
      case FrameKind.left:
        session.unplace();
        table.end(session);
        break;
      case FrameKind.lost:
        table.reinsert(session, 'gap');
        break;
    }
  }
}
