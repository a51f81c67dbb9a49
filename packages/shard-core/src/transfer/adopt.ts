import { ByteReader } from '@kiwano/protocol';
import { readSightings, type Sighting, type Transfer } from '@kiwano/rpc/messages';
import type { OutBorder } from '../border/out-border.ts';
import type { Peer } from '../border/peer.ts';
import type { HostedAvatars } from '../hosting/hosted-avatars.ts';
import type { Inserts } from '../hosting/inserts.ts';
import type { ProxyRoutes } from '../hosting/proxy-routes.ts';
import type { ViewRequests } from '../hosting/view-requests.ts';
import type { InheritedView } from '../table/avatar.ts';
import { type AvatarTable, NO_FEED } from '../table/avatar-table.ts';
import { Change } from '../table/change.ts';
import type { ShardTime } from '../time.ts';

interface Parts {
  time: ShardTime;
  table: AvatarTable;
  hosted: HostedAvatars;
  outBorder: OutBorder;
  viewRequests: ViewRequests;
  inserts: Pick<Inserts, 'newcomers' | 'supersede'>;
  routes: ProxyRoutes;
}

function unpackView(packed: Uint8Array, sightings: Sighting[]): InheritedView {
  const view: InheritedView = { sightings: [], ages: [] };
  for (const reader = new ByteReader(packed); !reader.done; ) {
    view.sightings.push(sightings[reader.varint()]);
    view.ages.push(reader.varint());
  }
  return view;
}

/** Hosts the avatars of a transfer, each with the view that its client has. */
export function adopt(
  { time, table, hosted, outBorder, viewRequests, inserts, routes }: Parts,
  from: Peer,
  transfer: Transfer,
): void {
  const sightings = readSightings(transfer.sightings);
  from.transfersTaken++;
  for (const record of transfer.context) {
    const avatar = outBorder.hear(record);
    // The views may hold a jump that has yet to come here.
    if (avatar && (record.marks ?? 0) & Change.recentJump) table.noteJump(avatar.slot);
    // Its host may be about to drop it, not knowing of the transferred avatars.
    if (avatar && table.feed[avatar.slot] !== NO_FEED) outBorder.want(avatar);
  }

  for (const sent of transfer.avatars) {
    const oldHost = sent.supersedes && sent.record ? table.get(sent.record.id)?.host : undefined;
    const avatar = sent.record && hosted.start(sent.record, sent.lastInput);
    if (!avatar?.hosting) continue;
    const { hosting } = avatar;
    table.lastFrame[avatar.slot] = sent.lastFrame;
    hosting.inherited = unpackView(sent.view, sightings);
    hosting.reset = sent.reset;
    hosting.cameFrom = from;
    table.corrections[avatar.slot] = sent.corrections;
    if (sent.supersedes) inserts.supersede(avatar, oldHost);
    if (sent.proxyAwayMs !== undefined) routes.noteAway(routes.of(avatar.slot), sent.proxyAwayMs);
    hosting.mailConnection = sent.mailConnection;
    for (const { proxy, number, ageMs } of sent.mailMarks) {
      hosting.mailMarks ??= new Map();
      hosting.mailMarks.set(proxy, { number, atMs: time.nowMs - ageMs });
    }
    // Its sender may have had no outlines of the space. A host of the space passes it on once at most.
    if (sent.reset && sent.corrections === 0 && !avatar.space.isDefault) {
      table.corrections[avatar.slot] = 1;
      inserts.newcomers.push(avatar);
    }
    for (const ref of sent.asks) viewRequests.askNeighbors(avatar, ref);
  }
}
