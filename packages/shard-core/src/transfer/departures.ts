import type { HopSearch } from '@kiwano/geometry';
import { ByteWriter } from '@kiwano/protocol';
import { FrameKind, type Sighting, type Transfer, type TransferredAvatar, writeSighting } from '@kiwano/rpc/messages';
import { zeroCounts } from '@kiwano/runtime/pure';
import type { OutBorder } from '../border/out-border.ts';
import type { Peer } from '../border/peer.ts';
import type { HostedAvatars } from '../hosting/hosted-avatars.ts';
import type { Inputs } from '../hosting/inputs.ts';
import type { Inserts } from '../hosting/inserts.ts';
import type { ProxyRoutes } from '../hosting/proxy-routes.ts';
import type { SpaceGraphs } from '../spaces/space-graphs.ts';
import type { Avatar, Hosting } from '../table/avatar.ts';
import type { AvatarTable } from '../table/avatar-table.ts';
import { Change } from '../table/change.ts';
import type { PositionRounder } from '../table/position-rounder.ts';
import type { ShardTime } from '../time.ts';
import { ageOf, EXPIRED, slotOf } from '../views/entry.ts';
import type { Views } from '../views/views.ts';

export type TransferReason = 'majority' | 'balance' | 'island' | 'teleport' | 'split' | 'drain';

/** Equal to no `z` or heading, and to no digest, so the new host sends the real one. */
const UNKNOWN = -Infinity;
const UNKNOWN_DIGEST = -1;

/** For rounding, as a reach is computed in another way. */
const REACH_MARGIN = 1.001;

const encoder = new TextEncoder();
const packedView = new ByteWriter();

interface Parts {
  time: ShardTime;
  table: AvatarTable;
  graph: SpaceGraphs;
  search: HopSearch;
  views: Views;
  rounder: PositionRounder;
  routes: ProxyRoutes;
  hosted: HostedAvatars;
  outBorder: OutBorder;
  inputs: Inputs;
  inserts: Pick<Inserts, 'unmatched'>;
}

/** What clients hold of the avatar in a slot: how it was at the last tick. */
function sightingOf({ table, rounder }: Parts, slot: number): Sighting {
  const { id, z, heading, stateDigest, trustedDigest } = table.bySlot[slot];
  const change = table.changes[slot];
  return {
    id,
    x: rounder.show(table.shownX[slot]),
    y: rounder.show(table.shownY[slot]),
    z: change & Change.z ? UNKNOWN : z,
    heading: change & Change.heading ? UNKNOWN : heading,
    stateDigest: change & Change.state ? UNKNOWN_DIGEST : stateDigest,
    trustedDigest: change & Change.trusted ? UNKNOWN_DIGEST : trustedDigest,
  };
}

/** One transfer in the making. */
class TransferBuilder {
  readonly avatars: TransferredAvatar[] = [];
  readonly sightings = new ByteWriter(2048);
  /** Those whom the receiver must know for the avatars' sake. */
  readonly surroundings = new Set<Avatar>();
  readonly #sightingIndex = new Map<number | Sighting, number>();

  add(parts: Parts, avatar: Avatar, hosting: Hosting): void {
    const { table } = parts;
    const { nowMs } = parts.time;
    const route = parts.routes.of(avatar.slot);
    this.avatars.push({
      record: avatar.asHostedRecord(),
      lastInput: table.lastInput[avatar.slot],
      lastFrame: table.lastFrame[avatar.slot],
      view: this.#packView(parts, avatar, hosting),
      reset: hosting.reset,
      asks: hosting.asks ?? [],
      mailMarks: [...(hosting.mailMarks ?? [])].map(([proxy, { number, atMs }]) => ({
        proxy,
        number,
        ageMs: nowMs - atMs,
      })),
      mailConnection: hosting.mailConnection,
      corrections: table.corrections[avatar.slot],
      supersedes: parts.inserts.unmatched.delete(avatar) || undefined,
      proxyAwayMs: route.away ? nowMs - route.sinceMs : undefined,
    });
  }

  #packView(parts: Parts, avatar: Avatar, { clientView, inherited }: Hosting): Uint8Array {
    const { changes, bySlot } = parts.table;
    const entries = parts.views.entriesOf(avatar.slot);
    const jumped = changes[avatar.slot] & Change.jumped;
    for (let place = 0; place < entries.length; place++) {
      const other = slotOf(entries[place]);
      packedView.varint(this.#indexOf(parts, clientView?.sighting(place, bySlot[other].id) ?? other));
      packedView.varint(jumped || changes[other] & Change.jumped ? EXPIRED : ageOf(entries[place]));
    }
    for (const [place, sighting] of inherited?.sightings.entries() ?? []) {
      packedView.varint(this.#indexOf(parts, sighting));
      packedView.varint(jumped ? EXPIRED : (inherited?.ages[place] ?? 0));
    }
    return packedView.take();
  }

  #indexOf(parts: Parts, seen: number | Sighting): number {
    let index = this.#sightingIndex.get(seen);
    if (index !== undefined) return index;
    const { table } = parts;
    const bySlot = typeof seen === 'number';
    const known = bySlot ? table.bySlot[seen] : table.get(seen.id);
    if (known && !(table.changes[known.slot] & Change.gone)) this.surroundings.add(known);
    index = this.#sightingIndex.size;
    writeSighting(this.sightings, bySlot ? sightingOf(parts, seen) : seen);
    this.#sightingIndex.set(seen, index);
    return index;
  }
}

/** The transfers of one moment. They are sealed together, as each may be part of another's surroundings. */
export class Departures {
  readonly counts = zeroCounts<TransferReason>(['majority', 'balance', 'island', 'teleport', 'split', 'drain']);
  readonly #parts: Parts;
  readonly #builders = new Map<Peer, TransferBuilder>();

  constructor(parts: Parts) {
    this.#parts = parts;
  }

  /** Whether there is something to seal. */
  get pending(): boolean {
    return this.#builders.size > 0;
  }

  /** Hands avatars over. They stay here as unconfirmed avatars, so nobody sees them go. */
  send(avatars: Avatar[], to: Peer, reason: TransferReason): void {
    if (avatars.length === 0) return;
    const parts = this.#parts;
    const { table, graph, search } = parts;
    const builder = this.#builders.get(to) ?? new TransferBuilder();
    this.#builders.set(to, builder);
    // A teleport leaves ahead of the tick, and the graph knows nothing of where it lands.
    if (reason !== 'teleport') {
      const slots = avatars.map(({ slot }) => slot);
      for (const slot of search.byEdges(graph, slots, Math.max(...table.spaces.ks) + 1))
        builder.surroundings.add(table.bySlot[slot]);
      // An avatar's nearest go along as part of its view, unless a filter hides them. They still bound its reach.
      for (const { slot, space } of table.withAttributes.size > 0 ? avatars : [])
        for (const other of space.near ? this.#withinReach(slot) : []) builder.surroundings.add(other);
    }

    const address = encoder.encode(to.id);
    for (const avatar of avatars) {
      const hosting = avatar.hosting as Hosting;
      const route = parts.routes.of(avatar.slot);
      parts.routes.sendFrame(avatar, FrameKind.handover, address);
      avatar.transfer++;
      avatar.host = to.id;
      builder.add(parts, avatar, hosting);
      parts.hosted.stop(avatar);
      parts.outBorder.markUnconfirmed(avatar);
      route.forwards.set(avatar.session, { to, atMs: parts.time.nowMs });
      for (const input of hosting.earlyInputs?.values() ?? []) parts.inputs.forward(route, avatar.session, input);
    }
    this.counts[reason] += avatars.length;
    parts.time.lastHandoverMs = parts.time.nowMs;
  }

  /** Puts the transfers in their outboxes. */
  seal(): void {
    for (const [peer, { avatars, sightings, surroundings }] of this.#builders) {
      const transfer: Transfer = { avatars, context: [], sightings: sightings.view() };
      for (const avatar of surroundings) {
        if (avatar.hosting) peer.inBorder.pins.set(avatar, peer.inBorder.pins.get(avatar) ?? false);
        else if (avatar.host !== peer.id) transfer.context.push(avatar.asRecord());
      }
      peer.outbox.transfer = transfer;
      peer.transfersSent++;
    }
    this.#builders.clear();
  }

  /** The points within a circle around one of them are connected in a Delaunay graph. */
  #withinReach(slot: number): Avatar[] {
    const { table, graph } = this.#parts;
    const found = new Set([slot]);
    for (const at of found)
      for (const other of graph.adjacent.subarray(graph.start[at], graph.start[at + 1]))
        if (graph.metric.squaredLength(slot, other) <= REACH_MARGIN * table.reach[slot]) found.add(other);
    return Array.from(found, (other) => table.bySlot[other]).filter(({ background }) => !background);
  }
}
