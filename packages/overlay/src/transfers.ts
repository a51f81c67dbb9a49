import { ByteReader, ByteWriter } from '@kiwano/protocol';
import {
  FrameKind,
  readSightings,
  type Sighting,
  type Transfer,
  type Traveler,
  writeSighting,
} from '@kiwano/rpc/messages';
import type { Avatar, Hosting, InheritedView } from './avatar.ts';
import { Change } from './avatar-table.ts';
import { NO_FEED } from './handles.ts';
import { startHosting, stopHosting } from './hosting.ts';
import type { Peer } from './peer.ts';
import type { ShardState } from './shard-state.ts';
import { ageOf, EXPIRED, slotOf } from './views/entry.ts';

export type TransferReason = 'majority' | 'balance' | 'island' | 'teleport' | 'split' | 'drain';

/** Equal to no `z` or heading, and to no digest, so the new host sends the real one. */
const UNKNOWN = -Infinity;
const UNKNOWN_DIGEST = -1;

const encoder = new TextEncoder();
const packedView = new ByteWriter();

/** What clients believe of the avatar in a slot: how it was at the last tick. */
function sightingOf({ table, lens }: ShardState, slot: number): Sighting {
  const { id, z, heading, stateDigest } = table.bySlot[slot];
  const change = table.changes[slot];
  return {
    id,
    x: lens.show(table.shownX[slot]),
    y: lens.show(table.shownY[slot]),
    z: change & Change.z ? UNKNOWN : z,
    heading: change & Change.heading ? UNKNOWN : heading,
    stateDigest: change & Change.state ? UNKNOWN_DIGEST : stateDigest,
  };
}

/** One transfer in the making. */
class Convoy {
  readonly travelers: Traveler[] = [];
  readonly sightings = new ByteWriter(2048);
  /** Those whom the receiver must know for the travelers' sake. */
  readonly surroundings = new Set<Avatar>();
  readonly #sightingIndex = new Map<number | Sighting, number>();

  add(shard: ShardState, avatar: Avatar, hosting: Hosting): void {
    const { table, nowMs } = shard;
    this.travelers.push({
      record: avatar.asRecord(),
      lastInput: hosting.lastInput,
      lastFrame: table.lastFrame[avatar.slot],
      view: this.#packView(shard, avatar, hosting),
      reset: hosting.reset,
      asks: hosting.asks ?? [],
      mailMarks: [...(hosting.mailMarks ?? [])].map(([proxy, { number, atMs }]) => ({
        proxy,
        number,
        ageMs: nowMs - atMs,
      })),
      corrections: hosting.corrections,
    });
  }

  #packView(shard: ShardState, avatar: Avatar, { beliefs, inherited }: Hosting): Uint8Array {
    const { changes, bySlot } = shard.table;
    const entries = shard.views.entriesOf(avatar.slot);
    const jumped = changes[avatar.slot] & Change.jumped;
    for (let place = 0; place < entries.length; place++) {
      const other = slotOf(entries[place]);
      packedView.varint(this.#indexOf(shard, beliefs?.sighting(place, bySlot[other].id) ?? other));
      packedView.varint(jumped || changes[other] & Change.jumped ? EXPIRED : ageOf(entries[place]));
    }
    for (const [place, sighting] of inherited?.sightings.entries() ?? []) {
      packedView.varint(this.#indexOf(shard, sighting));
      packedView.varint(jumped ? EXPIRED : (inherited?.ages[place] ?? 0));
    }
    return packedView.take();
  }

  #indexOf(shard: ShardState, seen: number | Sighting): number {
    let index = this.#sightingIndex.get(seen);
    if (index !== undefined) return index;
    const { table } = shard;
    const bySlot = typeof seen === 'number';
    const known = bySlot ? table.bySlot[seen] : table.get(seen.id);
    if (known && !(table.changes[known.slot] & Change.gone)) this.surroundings.add(known);
    index = this.#sightingIndex.size;
    writeSighting(this.sightings, bySlot ? sightingOf(shard, seen) : seen);
    this.#sightingIndex.set(seen, index);
    return index;
  }
}

function unpackView(packed: Uint8Array, sightings: Sighting[]): InheritedView {
  const view: InheritedView = { sightings: [], ages: [] };
  for (const reader = new ByteReader(packed); !reader.done; ) {
    view.sightings.push(sightings[reader.varint()]);
    view.ages.push(reader.varint());
  }
  return view;
}

/** The transfers of one moment. They are sealed together, as each may be part of another's surroundings. */
export class Departures {
  readonly #shard: ShardState;
  readonly #convoys = new Map<Peer, Convoy>();

  constructor(shard: ShardState) {
    this.#shard = shard;
  }

  /** Whether there is something to seal. It must be sealed before views or slots change. */
  get pending(): boolean {
    return this.#convoys.size > 0;
  }

  /** Hands avatars over. They stay here as hearsay, so nobody sees them go. */
  send(avatars: Avatar[], to: Peer, reason: TransferReason): void {
    if (avatars.length === 0) return;
    const shard = this.#shard;
    const { table, graph, search, settings } = shard;
    const convoy = this.#convoys.get(to) ?? new Convoy();
    this.#convoys.set(to, convoy);
    // A teleport leaves ahead of the tick, and the graph knows nothing of where it lands.
    if (reason !== 'teleport') {
      const slots = avatars.map(({ slot }) => slot);
      for (const slot of search.byEdges(graph, slots, settings.k + 1)) convoy.surroundings.add(table.bySlot[slot]);
    }

    const address = encoder.encode(to.id);
    for (const avatar of avatars) {
      const hosting = avatar.hosting as Hosting;
      shard.routes.sendFrame(avatar, FrameKind.handover, address);
      avatar.transfer++;
      avatar.host = to.id;
      convoy.add(shard, avatar, hosting);
      stopHosting(shard, avatar);
      shard.outBorder.doubt(avatar);
      hosting.route.forwards.set(avatar.session, { to, atMs: shard.nowMs });
      for (const input of hosting.earlyInputs?.values() ?? [])
        shard.inputs.forward(hosting.route, avatar.session, input);
    }
    shard.counts.transfers[reason] += avatars.length;
    shard.lastHandoverMs = shard.nowMs;
  }

  /** Puts the transfers in their outboxes. Borders must be flushed next, to travel in the same packets. */
  seal(): void {
    for (const [peer, { travelers, sightings, surroundings }] of this.#convoys) {
      const transfer: Transfer = { travelers, context: [], sightings: sightings.view() };
      for (const avatar of surroundings) {
        if (avatar.hosting) peer.pins.set(avatar, peer.pins.get(avatar) ?? false);
        else if (avatar.host !== peer.id) transfer.context.push(avatar.asRecord());
      }
      peer.outbox.transfer = transfer;
      peer.transfersSent++;
    }
    this.#convoys.clear();
  }
}

export function adopt(shard: ShardState, from: Peer, { travelers, context, sightings: packed }: Transfer): void {
  const sightings = readSightings(packed);
  const { table, outBorder, nowMs } = shard;
  from.transfersTaken++;
  for (const record of context) {
    const avatar = outBorder.hear(record);
    // Its host may be about to drop it, not knowing of the travelers.
    if (avatar && table.feed[avatar.slot] !== NO_FEED) outBorder.want(avatar);
  }
  for (const traveler of travelers) {
    const avatar = traveler.record && startHosting(shard, traveler.record, traveler.lastInput);
    if (!avatar?.hosting) continue;
    const { hosting } = avatar;
    table.lastFrame[avatar.slot] = traveler.lastFrame;
    hosting.inherited = unpackView(traveler.view, sightings);
    hosting.reset = traveler.reset;
    hosting.cameFrom = from;
    hosting.corrections = traveler.corrections;
    for (const { proxy, number, ageMs } of traveler.mailMarks) {
      hosting.mailMarks ??= new Map();
      hosting.mailMarks.set(proxy, { number, atMs: nowMs - ageMs });
    }
    for (const ref of traveler.asks) shard.inputs.ask(avatar, ref);
  }
}
