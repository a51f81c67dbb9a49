import { ServerRecord } from '@kiwano/protocol';
import { FrameKind, InputKind, PackedReader } from '@kiwano/rpc/messages';
import type { RelayState } from './relay-state.ts';
import type { Session } from './session.ts';
import type { ShardLink } from './shard-link.ts';

/** Past this many frames behind a missing one, it counts as lost without more waiting. */
const MAX_EARLY_FRAMES = 256;

const decoder = new TextDecoder();

/** Hands a shard's frames to their sessions. Around a transfer they come from two shards, and are put in order. */
export function receiveFrames(relay: RelayState, from: ShardLink, frames: Uint8Array, unixMs: number): void {
  for (const frame = new PackedReader(frames); frame.next(); ) {
    const session = relay.sessions.get(frame.session);
    if (frame.kind >= FrameKind.union) relay.carriers.receive(from, frame, unixMs);
    else if (frame.kind === FrameKind.kept) session?.inheritFromFrame(frame);
    else if (!session) {
      if (frame.kind !== FrameKind.left && frame.kind !== FrameKind.replaced) relay.dropGone(from, frame.session);
    } else if (frame.kind === FrameKind.replaced) relay.replace(session);
    else if (frame.insertion !== session.insertion) relay.dropStale(from, session);
    else if (frame.sequence === session.lastFrame + 1) applyInOrder(relay, session, from, frame, unixMs);
    else if (frame.sequence > session.lastFrame) holdBack(relay, session, from, frame, unixMs);
  }
}

function holdBack(relay: RelayState, session: Session, from: ShardLink, frame: PackedReader, unixMs: number): void {
  session.earlyFrames ??= new Map();
  session.earlyFrames.set(frame.sequence, { from, unixMs, item: frame.item() });
  if (!relay.waitingSinceMs.has(session)) relay.waitingSinceMs.set(session, relay.nowMs);
  if (session.earlyFrames.size > MAX_EARLY_FRAMES) relay.reinsert(session, 'gap');
}

function applyInOrder(relay: RelayState, session: Session, from: ShardLink, frame: PackedReader, unixMs: number): void {
  const wasWaiting = session.nextHost !== undefined || session.earlyFrames !== undefined;
  apply(relay, session, from, frame, unixMs);
  for (
    let early = session.earlyFrames?.get(session.lastFrame + 1);
    early;
    early = session.earlyFrames?.get(session.lastFrame + 1)
  ) {
    session.earlyFrames?.delete(session.lastFrame + 1);
    const held = new PackedReader(early.item);
    held.next();
    apply(relay, session, early.from, held, early.unixMs);
  }
  if (session.earlyFrames?.size === 0) session.earlyFrames = undefined;
  if (!session.host) return;

  const hostLost = session.nextHost === undefined ? !session.host.linked : relay.lostAtMs.has(session.nextHost);
  if (hostLost) relay.reinsert(session, 'shard_lost');
  else if (session.nextHost !== undefined || session.earlyFrames) relay.waitingSinceMs.set(session, relay.nowMs);
  else if (wasWaiting && !session.leaving) relay.waitingSinceMs.delete(session);
}

function apply(relay: RelayState, session: Session, from: ShardLink, frame: PackedReader, unixMs: number): void {
  session.lastFrame = frame.sequence;
  session.nextHost = undefined;
  if (from !== session.host) {
    session.host = from;
    // If the last inputs were lost on their way through the old host, only a later one can show it.
    session.sendInput(InputKind.sync);
  }
  session.supersedes = false;
  switch (frame.kind) {
    case FrameKind.update:
      session.delivery?.update(frame.bytes, frame.offset, frame.payloadEnd, unixMs, relay.nowMs, relay.behind);
      if (relay.behind || session.delivery?.stalledSinceMs !== undefined) relay.undelivered.add(session);
      break;
    case FrameKind.reply:
      if (frame.bytes[frame.offset] === ServerRecord.error) relay.notNeighborErrors++;
      relay.enqueue(session, frame.payload());
      break;
    case FrameKind.handover:
      session.nextHost = decoder.decode(frame.payload());
      session.carriage?.excluded();
      break;
    case FrameKind.included:
      session.carriage?.included();
      break;
    case FrameKind.view: {
      const ids: string[] = [];
      while (frame.offset < frame.payloadEnd) ids.push(frame.text());
      session.carriage?.takeView(ids);
      session.onView?.(ids);
      break;
    }
    case FrameKind.left:
      session.host = undefined;
      relay.end(session);
      break;
    case FrameKind.lost:
      relay.reinsert(session, 'gap');
      break;
  }
}
