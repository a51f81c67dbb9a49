import { type Address, type AvatarRecord, FrameKind, type Insert, writeHeader } from '@kiwano/rpc/messages';
import type { Avatar, Hosting } from '../table/avatar.ts';
import type { AvatarTable } from '../table/avatar-table.ts';
import type { ShardTime } from '../time.ts';
import type { HostedAvatars } from './hosted-avatars.ts';
import type { ProxyRoutes } from './proxy-routes.ts';
import { CONFIRM } from './view-requests.ts';

const encoder = new TextEncoder();

export interface TakeoverParts {
  time: ShardTime;
  table: AvatarTable;
  routes: ProxyRoutes;
  hosted: HostedAvatars;
}

/**
 * Gives an avatar to the connection that its client has moved to, on the shard that hosts it. Returns false if the old
 * session is not known here, and the insert must be taken like any other.
 */
export function takeOver(parts: TakeoverParts, insert: Insert, record: AvatarRecord, from: Address): boolean {
  const { time, routes } = parts;
  const oldRoute = routes.find(from.proxy);
  const avatar = oldRoute?.sessions.get(from.session);
  if (avatar) return continueWith(parts, avatar, insert, record);
  const next = oldRoute?.forwards.get(from.session)?.to;
  if (!next?.linked) return false;

  // To the new proxy it looks like a transfer.
  const route = routes.ensure(record.proxy);
  const lastFrame = (insert.lastFrame ?? 0) + 1;
  const address = encoder.encode(next.id);
  writeHeader(route.frames, record.session, record.insertion, lastFrame, FrameKind.handover, address.length);
  route.frames.raw(address);
  route.forwards.set(record.session, { to: next, atMs: time.nowMs });
  next.outbox.forwarded.push({ proxy: route.id, inputs: new Uint8Array(0), insert: { ...insert, lastFrame } });
  time.lastHandoverMs = time.nowMs;
  return true;
}

function continueWith({ table, hosted }: TakeoverParts, avatar: Avatar, insert: Insert, record: AvatarRecord): boolean {
  const { slot, space, connection } = avatar;
  if (avatar.id !== record.id || connection >= record.connection || table.spaces.ensure(record.space) !== space)
    return false;
  const { inherited, mailMarks, mailConnection = connection, asks } = avatar.hosting as Hosting;
  const [viewLength, squaredStep] = [table.viewLength[slot], table.squaredStep[slot]];
  hosted.start({ ...record, reach: table.reach[slot], stamp: table.stamp[slot] }, insert.lastInput);
  Object.assign(avatar.hosting as Hosting, {
    keepsView: true,
    inherited,
    mailMarks,
    mailConnection,
    asks: asks?.filter((ref) => ref !== CONFIRM),
  });
  table.viewLength[slot] = viewLength;
  table.squaredStep[slot] = squaredStep;
  table.lastFrame[slot] = insert.lastFrame ?? 0;
  return true;
}
