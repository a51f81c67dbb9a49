import { FrameKind, writeHeader } from '@kiwano/rpc/messages';
import {
  Change,
  ClientView,
  type HopRates,
  type OwnWriter,
  type ProxyRoute,
  type ShardContext,
  SLOT_MASK,
  type UpdateBuilder,
} from '@kiwano/shard-core';

/** The marks of a slot. Between them lie the hops: in this tick, the nearest viewer has it at that one. */
const [UNLISTED, UNSEEN] = [0, 255];

const FIELDS = Change.z | Change.heading;

type Parts = Pick<ShardContext, 'table' | 'views' | 'rounder'>;

/**
 * All whom a gateway's avatars on this shard see, sent as the view of one client. The union is formed anew
 * at each tick, which takes one pass over the views, and leaves no counts to mend when an avatar comes or goes.
 */
export class UnionStream {
  /** Those of its route when it began. */
  readonly restarts: number;
  /** The slots of the gateway's avatars, as of the last tick. */
  viewers: number[] = [];
  readonly #parts: Parts;
  readonly #route: ProxyRoute;
  readonly #gateway: number;
  /** Used only where positions go out at several rates. */
  readonly #clientView = new ClientView();
  /** The proxy's list, and behind it those who have entered in this tick. */
  #slots: Int32Array = new Int32Array(64);
  #length = 0;
  #toldLength = 0;
  #marks = new Uint8Array(0);
  #begun = false;

  constructor(parts: Parts, route: ProxyRoute, gateway: number) {
    this.#parts = parts;
    this.#route = route;
    this.restarts = route.restarts;
    this.#gateway = gateway;
  }

  /** Call right after the viewer's view was updated, while that is in the processor's cache. */
  include(viewer: number, rates: HopRates | undefined): void {
    const { table, views } = this.#parts;
    if (this.#marks.length < table.size) this.#markAnew();
    const start = table.viewStart[viewer];
    const length = table.viewLength[viewer];
    this.viewers.push(viewer);
    this.#reserve(length);
    if (rates) this.#markHops(views.entriesOf(viewer), rates.hopsOf(viewer));
    else this.#mark(views.entries, start, start + length, SLOT_MASK | 0);
  }

  /** Call when all viewers are included. */
  tick(writer: OwnWriter, rates: HopRates | undefined): void {
    const hops = rates && Array.from(this.#slots.subarray(0, this.#length), (slot) => this.#marks[slot]);
    const leaves = this.#dropUnseen();
    if (rates && hops) {
      const { changes } = this.#parts.table;
      const [slots, clientView] = [this.#slots, this.#clientView];
      writer.membership(slots, 0, this.#length, clientView, Int32Array.from(leaves), true);
      writer.hops(
        hops.filter((hop) => hop !== UNSEEN),
        clientView,
      );
      writer.moves(slots, 0, clientView, rates.dueFor(this.#gateway), true);
      writer.states(slots, 0, clientView, (other) => !(changes[other] & Change.state));
      if (this.#parts.table.anyTrusted) writer.trusted(slots, 0, clientView);
    } else this.#writeTick(writer.builder, leaves);
    this.#toldLength = this.#length;
    this.#send(writer.builder);
  }

  /** A beat between two ticks: positions alone. */
  beat(writer: OwnWriter, rates: HopRates): void {
    writer.moves(this.#slots, 0, this.#clientView, rates.dueFor(this.#gateway), true, rates.hasLeft);
    this.#send(writer.builder);
  }

  renumber(newSlots: Int32Array): void {
    for (let place = 0; place < this.#length; place++) this.#slots[place] = newSlots[this.#slots[place]];
    this.viewers = this.viewers.map((slot) => newSlots[slot]);
    this.#markAnew();
  }

  /** The hot loop. It names no constant of a module, which a bundle would load anew in every round. */
  #mark(entries: Int32Array, start: number, end: number, slotMask: number): void {
    const marks = this.#marks;
    const slots = this.#slots;
    let length = this.#length;
    for (let at = start; at < end; at++) {
      const slot = entries[at] & slotMask;
      if (!marks[slot]) slots[length++] = slot;
      marks[slot] = 1;
    }
    this.#length = length;
  }

  #markHops(entries: Int32Array, hops: Uint8Array): void {
    const marks = this.#marks;
    for (let place = 0; place < entries.length; place++) {
      const slot = entries[place] & SLOT_MASK;
      if (marks[slot] === UNLISTED) this.#slots[this.#length++] = slot;
      marks[slot] = Math.min(marks[slot] || UNSEEN, hops[place]);
    }
  }

  #markAnew(): void {
    this.#marks = new Uint8Array(this.#parts.table.x.length);
    for (let place = 0; place < this.#length; place++) this.#marks[this.#slots[place]] = UNSEEN;
  }

  #reserve(extra: number): void {
    if (this.#length + extra <= this.#slots.length) return;
    const slots = new Int32Array(2 * (this.#length + extra));
    slots.set(this.#slots);
    this.#slots = slots;
  }

  /** Returns the places that they had, and readies the marks for the next tick. */
  #dropUnseen(): number[] {
    const [slots, marks, length] = [this.#slots, this.#marks, this.#length];
    const leaves: number[] = [];
    let kept = 0;
    for (let place = 0; place < length; place++) {
      const slot = slots[place];
      if (marks[slot] === UNSEEN) {
        leaves.push(place);
        marks[slot] = UNLISTED;
      } else {
        slots[kept++] = slot;
        marks[slot] = UNSEEN;
      }
    }
    this.#length = kept;
    return leaves;
  }

  /** For a proxy that holds every position as of the last tick. */
  #writeTick(builder: UpdateBuilder, leaves: number[]): void {
    const { table, rounder } = this.#parts;
    const { changes, x, y, shownX, shownY, bySlot } = table;
    const slots = this.#slots;
    const stayers = this.#toldLength - leaves.length;
    for (const place of leaves) builder.leave(place);
    for (let place = stayers; place < this.#length; place++)
      builder.enter(rounder.neighbor(bySlot[slots[place]]), table.jumpedRecently(slots[place]));
    for (let place = 0; place < stayers; place++) {
      const slot = slots[place];
      const change = changes[slot];
      if (change === 0) continue;
      const dx = rounder.show(x[slot]) - rounder.show(shownX[slot]);
      const dy = rounder.show(y[slot]) - rounder.show(shownY[slot]);
      if (dx !== 0 || dy !== 0 || change & FIELDS)
        builder.move(place, dx, dy, change & FIELDS, bySlot[slot], table.timeByteOf(slot));
      if (change & Change.state) builder.state(place, bySlot[slot]);
      if (change & Change.trusted) builder.trusted(place, bySlot[slot]);
    }
    for (let place = stayers; place < this.#length && table.anyTrusted; place++)
      if (bySlot[slots[place]].trusted.length > 0) builder.trusted(place, bySlot[slots[place]]);
  }

  /** Even one that says nothing is sent, as the proxy waits for each shard's. */
  #send(builder: UpdateBuilder): void {
    const { frames } = this.#route;
    builder.reset = !this.#begun;
    this.#begun = true;
    writeHeader(frames, this.#gateway, 0, 0, FrameKind.sink, builder.size);
    builder.moveTo(frames);
  }
}
