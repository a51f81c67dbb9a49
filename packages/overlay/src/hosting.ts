import { ByteWriter, Field, poseFields } from '@kiwano/protocol';
import { type AvatarRecord, type Drop, FrameKind, type Insert, writeHeader, writePose } from '@kiwano/rpc/messages';
import type { Avatar, Hosting } from './avatar.ts';
import { HOSTED, NOBODY } from './avatar-table.ts';
import { compareEpochs } from './epoch.ts';
import type { ProxyRoute } from './proxy-routes.ts';
import type { ShardState } from './shard-state.ts';

/** Hosts an avatar that is owed a reset, unless a higher epoch of it is known. */
export function startHosting(shard: ShardState, record: AvatarRecord, lastInput: number): Avatar | undefined {
  const { table, routes } = shard;
  const route = routes.ensure(record.proxy);
  const known = table.get(record.id);
  const order = known ? compareEpochs(record, known) : 1;
  if (known && (order < 0 || (order === 0 && known.hosting))) {
    if (known.connection > record.connection) {
      writeHeader(route.frames, record.session, 0, 0, FrameKind.replaced, 0);
      bequeath(shard, record, known);
    }
    return undefined;
  }
  if (known?.hosting) yieldTo(shard, known, record);

  const avatar = table.put({ ...record, host: shard.id });
  const { slot } = avatar;
  shard.outBorder.claim(avatar);
  avatar.hosting = {
    route,
    lastInput,
    earlyInputs: undefined,
    inherited: undefined,
    reset: true,
    asks: undefined,
    mailMarks: undefined,
    arrivedMs: shard.nowMs,
    cameFrom: undefined,
    corrections: 0,
  };
  route.sessions.set(avatar.session, avatar);
  route.forwards.delete(avatar.session);
  table.setOwner(slot, HOSTED);
  table.route[slot] = route.index;
  table.session[slot] = avatar.session;
  table.carrier[slot] = avatar.carrier ?? 0;
  table.insertion[slot] = avatar.insertion;
  table.lastFrame[slot] = 0;
  table.viewLength[slot] = 0;
  table.needsCatchUp[slot] = 1;
  return avatar;
}

/** The caller says what becomes of the avatar. */
export function stopHosting(shard: ShardState, avatar: Avatar): void {
  (avatar.hosting as Hosting).route.sessions.delete(avatar.session);
  avatar.hosting = undefined;
  if (avatar.carrier) shard.carriers.deserted = true;
  shard.table.setOwner(avatar.slot, NOBODY);
}

/** Stops hosting an avatar of which there is a higher epoch. */
export function yieldTo(shard: ShardState, avatar: Avatar, newer: AvatarRecord): void {
  if (newer.connection > avatar.connection) {
    shard.routes.beginFrame(avatar.slot, FrameKind.replaced, 0);
    bequeath(shard, avatar, newer);
  }
  stopHosting(shard, avatar);
}

export function insert(shard: ShardState, { record, lastInput, supersedes, keep = 0 }: Insert): void {
  if (!record) return;
  const known = keep === 0 ? undefined : shard.table.get(record.id);
  const avatar = startHosting(shard, known ? keeping(record, known, keep) : record, lastInput);
  if (!avatar) return;
  shard.counts.inserts++;
  shard.newcomers.push(avatar);
  if (known) bequeath(shard, avatar, avatar);
  if (!supersedes) return;
  // The old host, wherever it is, yields to the higher epoch and tells the old proxy.
  const news = avatar.asRecord();
  for (const peer of shard.peers.values()) peer.outbox.news.push(news);
}

function keeping(record: AvatarRecord, known: Avatar, fields: number): AvatarRecord {
  const from = (field: number): AvatarRecord | Avatar => (fields & field ? known : record);
  return { ...record, z: from(Field.z).z, heading: from(Field.heading).heading, state: from(Field.state).state };
}

/**
 * Tells the newer connection's proxy what a resume may have left out. Its host may never have known the avatar, and the
 * proxy must know all of it, to insert it again if that host is lost.
 */
function bequeath({ routes }: ShardState, old: AvatarRecord | Avatar, heir: AvatarRecord | Avatar): void {
  const frames = routes.find(heir.proxy)?.frames;
  if (!frames) return;
  const payload = new ByteWriter();
  writePose(payload, poseFields(old.z, old.heading), old);
  payload.raw(old.state);
  writeHeader(frames, heir.session, 0, 0, FrameKind.kept, payload.length);
  frames.raw(payload.view());
}

export function drop(shard: ShardState, route: ProxyRoute, { session, successor, successorInsertion }: Drop): void {
  const avatar = route.sessions.get(session);
  if (!avatar) return;
  if (successor === '') shard.outBorder.bury(avatar);
  else shard.outBorder.hear({ ...avatar.asRecord(), host: successor, insertion: successorInsertion, transfer: 0 });
}
