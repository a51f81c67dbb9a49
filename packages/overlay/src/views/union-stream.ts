import { FrameKind, writeHeader } from '@kiwano/rpc/messages';
import { Change } from '../avatar-table.ts';
import type { ProxyRoute } from '../proxy-routes.ts';
import type { ShardState } from '../shard-state.ts';
import { Beliefs } from './beliefs.ts';
import { SLOT_MASK } from './entry.ts';
import type { HopRates } from './hop-rates.ts';
import { EVERY_HOP, type OwnWriter } from './own-writer.ts';

/** By slot: 0, or the hop at which some viewer sees it (1 if hops do not matter). All 0 between two uses. */
let seen = new Uint8Array(0);
/** The slots that are set in `seen`. */
let listed = new Int32Array(0);

/**
 * All whom a gateway's avatars on this shard see, sent as the view of one client. The union is formed anew
 * at each tick, which takes one pass over the views, and leaves no counts to mend when an avatar comes or goes.
 */
export class UnionStream {
  /** The slots of the gateway's avatars, as of the last tick. */
  viewers: number[] = [];
  readonly #shard: ShardState;
  readonly #route: ProxyRoute;
  readonly #carrier: number;
  readonly #beliefs = new Beliefs();
  /** In the order of the beliefs. */
  #slots = new Int32Array(0);
  #begun = false;

  constructor(shard: ShardState, route: ProxyRoute, carrier: number) {
    this.#shard = shard;
    this.#route = route;
    this.#carrier = carrier;
  }

  tick(writer: OwnWriter, rates: HopRates | undefined): void {
    const { changes, size } = this.#shard.table;
    const beliefs = this.#beliefs;
    if (seen.length <= size) [seen, listed] = [new Uint8Array(2 * size + 1), new Int32Array(2 * size + 1)];
    const count = rates ? this.#gatherByHop(rates) : this.#gather();
    this.#writeMembership(writer, count, rates !== undefined);
    if (rates) writer.moves(this.#slots, 0, beliefs, rates.dueFor(this.#carrier));
    else writer.moves(this.#slots, 0, beliefs, EVERY_HOP, (other) => changes[other] === 0);
    writer.states(this.#slots, 0, beliefs, (other) => !(changes[other] & Change.state));
    this.#send(writer);
  }

  /** A beat between two ticks: positions alone. */
  relay(writer: OwnWriter, rates: HopRates): void {
    writer.moves(this.#slots, 0, this.#beliefs, rates.dueFor(this.#carrier), rates.hasLeft);
    this.#send(writer);
  }

  renumber(newSlots: Int32Array): void {
    for (let place = 0; place < this.#beliefs.length; place++) this.#slots[place] = newSlots[this.#slots[place]];
    this.viewers = this.viewers.map((slot) => newSlots[slot]);
  }

  #gather(): number {
    const { entries } = this.#shard.views;
    const { viewStart, viewLength } = this.#shard.table;
    const [marks, list] = [seen, listed];
    let count = 0;
    for (const viewer of this.viewers) {
      for (let at = viewStart[viewer], end = at + viewLength[viewer]; at < end; at++) {
        const slot = entries[at] & SLOT_MASK;
        list[count] = slot;
        count += 1 - marks[slot];
        marks[slot] = 1;
      }
    }
    return count;
  }

  #gatherByHop(rates: HopRates): number {
    let count = 0;
    for (const viewer of this.viewers) {
      const hops = rates.hopsOf(viewer);
      const entries = this.#shard.views.entriesOf(viewer);
      for (let place = 0; place < entries.length; place++) {
        const slot = entries[place] & SLOT_MASK;
        if (seen[slot] === 0) listed[count++] = slot;
        if (seen[slot] === 0 || hops[place] < seen[slot]) seen[slot] = hops[place];
      }
    }
    return count;
  }

  #writeMembership(writer: OwnWriter, count: number, withHops: boolean): void {
    const beliefs = this.#beliefs;
    const [marks, list, old] = [seen, listed, this.#slots];
    if (old.length < count) this.#slots = new Int32Array(count + (count >> 2));
    const slots = this.#slots;
    const leaves: number[] = [];
    const hops: number[] = [];
    let length = 0;
    const keep = (slot: number): void => {
      if (withHops) hops.push(marks[slot]);
      marks[slot] = 0;
      slots[length++] = slot;
    };
    for (let place = 0; place < beliefs.length; place++) {
      if (marks[old[place]] === 0) leaves.push(place);
      else keep(old[place]);
    }
    for (let i = 0; length < count; i++) if (marks[list[i]] !== 0) keep(list[i]);
    writer.membership(slots, 0, count, beliefs, Int32Array.from(leaves));
    if (withHops) writer.hops(hops, beliefs);
  }

  /** Even one that says nothing is sent, as the proxy waits for each shard's. */
  #send({ builder }: OwnWriter): void {
    const { frames } = this.#route;
    builder.reset = !this.#begun;
    this.#begun = true;
    writeHeader(frames, this.#carrier, 0, 0, FrameKind.union, builder.size);
    builder.moveTo(frames);
  }
}
