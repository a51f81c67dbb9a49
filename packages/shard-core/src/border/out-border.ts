import { leastBy, type WorldShape } from '@kiwano/geometry';
import { ByteReader } from '@kiwano/protocol';
import { type AvatarRecord, type PeerPacket, readPose, type StepPose, type Want } from '@kiwano/rpc/messages';
import type { HostedAvatars } from '../hosting/hosted-avatars.ts';
import { DEPARTURE_MEMORY_MS } from '../settings.ts';
import type { Avatar } from '../table/avatar.ts';
import { type AvatarTable, NO_FEED, NOBODY } from '../table/avatar-table.ts';
import { Change, MARKS } from '../table/change.ts';
import { compareEpochs } from '../table/epoch.ts';
import type { ShardTime } from '../time.ts';
import { NO_SLOT } from './handles.ts';
import type { Peer } from './peer.ts';
import type { Peers } from './peers.ts';
import { applyReaches, applySteps } from './steps.ts';

const pose: StepPose = { x: 0.5, y: 0.5, z: 0.5, heading: 0.5 };

interface Parts {
  time: ShardTime;
  table: AvatarTable;
  shape: WorldShape;
  peers: Peers;
  hosted: HostedAvatars;
}

/**
 * What a shard knows of avatars that it does not host. Each is either kept up to date by its host, or is
 * unconfirmed: learnt from a third party, or left behind by a transfer or a broken link. The supposed host is
 * asked about an unconfirmed avatar, which is forgotten unless that host confirms it. So gaps are bridged, and no ghost lasts.
 */
export class OutBorder {
  readonly #parts: Parts;
  /** Those who left the world, oldest first, so that late news does not bring them back. */
  readonly #departed = new Map<string, { record: AvatarRecord; atMs: number }>();
  /** Wants that came ahead of the transfer that they are about. */
  #earlyWants: { peer: Peer; want: Want; untilMs: number }[] = [];

  constructor(parts: Parts) {
    this.#parts = parts;
  }

  applyBorder(peer: Peer, { news, drops, entries, moves, steps, reaches }: PeerPacket): void {
    const { table } = this.#parts;
    // News of strangers is of no use: only their own host could keep it true.
    for (const record of news) if (record.host === '' || table.get(record.id)) this.hear(record);
    for (const handle of drops) {
      const slot = peer.handles.slotOf(table, handle);
      peer.handles.release(handle);
      if (slot !== NO_SLOT) this.#dropped(table.bySlot[slot]);
    }
    for (const { handle, record } of entries) if (record) this.#confirm(peer, handle, record);
    applySteps(table, peer.handles, steps);
    if (reaches) applyReaches(table, peer.handles, reaches);
    for (const reader = new ByteReader(moves); !reader.done; ) {
      const slot = peer.handles.slotOf(table, reader.varint());
      const change = readPose(reader, pose);
      const stamp = reader.varint();
      if (slot === NO_SLOT) continue;
      table.move(slot, pose, change);
      table.stamp[slot] = stamp;
      if (change & MARKS) table.mark(slot, change & MARKS);
      if (!(change & Change.jumped)) continue;
      table.bySlot[slot].jumps++;
      table.mark(slot, Change.jumped);
    }
  }

  /** Takes a third party's word, unless something newer is known. Returns the avatar unless it is hosted or gone. */
  hear(record: AvatarRecord): Avatar | undefined {
    const known = this.#parts.table.get(record.id);
    const order = known ? compareEpochs(record, known) : 1;
    if (record.host === '') {
      if (known && (order > 0 || (order === 0 && !known.hosting))) this.#replace(known, record);
      return undefined;
    }
    if (order <= 0) return known?.hosting ? undefined : known;
    const departed = this.#departed.get(record.id);
    if (departed && compareEpochs(departed.record, record) >= 0) {
      // It was taken in after a later epoch of it had left, and this may be its proxy's only word to let go.
      if (known?.hosting) this.#replace(known, departed.record);
      return undefined;
    }
    if (known?.hosting) this.#parts.hosted.yieldTo(known, record);
    const avatar = this.#parts.table.put(record);
    this.#parts.table.mark(avatar.slot, Change.urgent);
    this.markUnconfirmed(avatar);
    return avatar;
  }

  markUnconfirmed(avatar: Avatar): void {
    const { table, peers } = this.#parts;
    table.feed[avatar.slot] = NO_FEED;
    this.#parts.table.unconfirmed.add(avatar);
    table.setOwner(avatar.slot, peers.get(avatar.host)?.index ?? NOBODY);
    this.want(avatar);
  }

  /** Asks an avatar's host to keep it coming, and keeps it meanwhile. */
  want(avatar: Avatar): void {
    const { id, connection, insertion, transfer } = avatar;
    avatar.keepUntilMs = this.#parts.time.nowMs + this.#parts.time.patienceMs;
    this.#parts.peers.get(avatar.host)?.outbox.wants.push({ id, connection, insertion, transfer });
  }

  answer(peer: Peer, want: Want, untilMs: number = this.#parts.time.nowMs + this.#parts.time.patienceMs): void {
    const known = this.#parts.table.get(want.id);
    const departed = this.#departed.get(want.id)?.record;
    if (known?.hosting && compareEpochs(known, want) >= 0) peer.inBorder.pins.set(known, true);
    else if (known && compareEpochs(known, want) > 0) peer.outbox.news.push(known.asRecord());
    else if (departed && compareEpochs(departed, want) >= 0) peer.outbox.news.push(departed);
    else if (peer.linked && this.#parts.time.nowMs < untilMs) this.#earlyWants.push({ peer, want, untilMs });
  }

  /** The avatar has left the world. Peers that hold it are told at the next flush. */
  markLeft(avatar: Avatar): void {
    if (avatar.hosting) this.#parts.hosted.stop(avatar);
    avatar.host = '';
    this.#departed.delete(avatar.id);
    this.#departed.set(avatar.id, { record: avatar.asRecord(), atMs: this.#parts.time.nowMs });
    this.#parts.table.remove(avatar);
  }

  link(peer: Peer): void {
    for (const avatar of this.#parts.table.unconfirmed) if (avatar.host === peer.id) this.markUnconfirmed(avatar);
  }

  /** Keeps a lost peer's border while its avatars find new hosts. */
  unlink(peer: Peer): void {
    const { table } = this.#parts;
    for (const slot of peer.handles.allSlots(table)) {
      this.markUnconfirmed(table.bySlot[slot]);
      this.#askNextHost(table.bySlot[slot]);
    }
    for (const { slot } of this.#parts.table.unconfirmed)
      if (table.owner[slot] === peer.index) table.setOwner(slot, NOBODY);
  }

  expire(): void {
    const { nowMs } = this.#parts.time;
    for (const avatar of this.#parts.table.unconfirmed)
      if (nowMs >= avatar.keepUntilMs) this.#parts.table.remove(avatar);
    for (const [id, { atMs }] of this.#departed) {
      if (nowMs - atMs < DEPARTURE_MEMORY_MS) break;
      this.#departed.delete(id);
    }
  }

  answerEarlyWants(): void {
    const waiting = this.#earlyWants;
    this.#earlyWants = [];
    for (const { peer, want, untilMs } of waiting) this.answer(peer, want, untilMs);
  }

  /** The shard with the nearest barycenter is about to host it, and may not know that it still stands here. */
  #askNextHost({ id, connection, insertion, transfer, x, y, space }: Avatar): void {
    const { peers, shape } = this.#parts;
    const nextHost = leastBy(peers.values(), (peer) => {
      const center = peer.centerOf(space);
      return center ? shape.squaredDistance(x, y, center.x, center.y) : Infinity;
    });
    nextHost?.outbox.wants.push({ id, connection, insertion, transfer });
  }

  #confirm(peer: Peer, handle: number, record: AvatarRecord): void {
    const { table } = this.#parts;
    const known = table.get(record.id);
    const order = known ? compareEpochs(record, known) : 1;
    if (known && (order < 0 || (order === 0 && known.hosting))) {
      peer.handles.release(handle);
      peer.outbox.news.push(known.asRecord());
      return;
    }
    if (known?.hosting) this.#parts.hosted.yieldTo(known, record);
    const avatar = table.put(record);
    if (table.unconfirmed.delete(avatar)) table.mark(avatar.slot, Change.urgent);
    avatar.keepUntilMs = 0;
    table.setOwner(avatar.slot, peer.index);
    peer.handles.bind(table, handle, avatar.slot);
  }

  #dropped(avatar: Avatar): void {
    this.#parts.table.feed[avatar.slot] = NO_FEED;
    // If it was wanted just now, the drop has crossed the want, and the host will send it again.
    if (this.#parts.time.nowMs < avatar.keepUntilMs) this.#parts.table.unconfirmed.add(avatar);
    else this.#parts.table.remove(avatar);
  }

  #replace(known: Avatar, departure: AvatarRecord): void {
    if (known.hosting) this.#parts.hosted.yieldTo(known, departure);
    this.markLeft(this.#parts.table.put(departure));
  }
}
