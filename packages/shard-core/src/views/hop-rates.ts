import type { HopSearch } from '@kiwano/geometry';
import { beatsPerTick, type HostAttributes } from '@kiwano/rpc/messages';
import type { ShardSettings } from '../settings.ts';
import type { SpaceGraphs } from '../spaces/space-graphs.ts';
import type { Avatar } from '../table/avatar.ts';
import type { AvatarTable } from '../table/avatar-table.ts';
import { Change } from '../table/change.ts';
import { ageOf, slotOf } from './entry.ts';
import type { OwnWriter, SlotTest } from './own-writer.ts';
import type { Views } from './views.ts';

/** One more than the largest `k` that a space can have. */
const MAX_HOP = 7;

interface Parts {
  settings: ShardSettings;
  table: AvatarTable;
  graph: SpaceGraphs;
  search: HopSearch;
  views: Views;
}

const staysAtAnyDistance = ({ id, unlinked }: Avatar, viewer: HostAttributes | undefined): boolean =>
  !!(unlinked || viewer?.pinned?.includes(id));

/**
 * Gives each hop its own rate of positions, in a world that asks for it. Time goes in beats, several to
 * a tick if a rate is above the tick's, and a hop's positions go out on every so many beats.
 */
export class HopRates {
  /** The beats between two positions of the slowest hop. */
  readonly slowestBeats: number;
  /** One who is about to leave a view, or whom a new filter may hide, must not show where it went. A jump waits too, to be marked once. */
  readonly hasLeft: SlotTest;
  readonly #parts: Parts;
  readonly #writer: OwnWriter;
  /** By hop. That of those who linger is `k + 1`. */
  readonly #beatsApart: number[];
  #hops: Uint8Array = new Uint8Array(0);
  #hopOf: Uint8Array = new Uint8Array(0);
  #beat = 0;

  constructor(parts: Parts, writer: OwnWriter, rates: readonly number[]) {
    const { settings, table } = parts;
    const beatHz = settings.tickHz * beatsPerTick(settings);
    this.#parts = parts;
    this.#writer = writer;
    this.#beatsApart = Array.from({ length: MAX_HOP }, (_, index) =>
      Math.max(1, Math.round(beatHz / rates[Math.min(index, rates.length - 1)])),
    );
    this.slowestBeats = Math.max(...this.#beatsApart);
    this.hasLeft = (other: number): boolean =>
      (table.changes[other] & (Change.jumped | Change.jumpMark | Change.gone)) !== 0 ||
      ((table.changes[other] & Change.epoch) !== 0 && table.bySlot[other].attributes !== undefined);
  }

  nextBeat(): void {
    this.#beat++;
  }

  /** The hops that are due, as bits. Each client has its own phase, so that slow hops do not all fall on one beat. */
  dueFor(phase: number): number {
    const beat = this.#beat + phase;
    let hops = 0;
    for (let index = 0; index < this.#beatsApart.length; index++)
      hops |= +(beat % this.#beatsApart[index] === 0) << (index + 1);
    return hops;
  }

  /** The hop of each place in a view, valid until the next call. Call with an up-to-date graph and view. */
  hopsOf(slot: number): Uint8Array {
    const { table, views, graph, search } = this.#parts;
    const { k } = table.bySlot[slot].space;
    if (this.#hopOf.length < table.size) this.#hopOf = new Uint8Array(2 * table.size);
    const length = table.viewLength[slot];
    if (this.#hops.length < length) this.#hops = new Uint8Array(2 * length);
    const [hopOf, hops] = [this.#hopOf, this.#hops];
    // A neighbor that is not within `k - 1` links is at `k`, so the costliest ring need not be searched.
    search.byLinks(graph, slot, k - 1);
    const { found, stamps, stamp, ringEnds } = search;
    for (let hop = 1, i = 1; hop < k; hop++) while (i < ringEnds[hop - 1]) hopOf[found[i++]] = hop;
    for (const avatar of table.unlinked) [stamps[avatar.slot], hopOf[avatar.slot]] = [stamp, 1];
    for (let place = 0; place < length; place++) {
      const entry = views.entries[table.viewStart[slot] + place];
      const other = slotOf(entry);
      hops[place] = ageOf(entry) > 0 ? k + 1 : stamps[other] === stamp ? hopOf[other] : k;
    }
    return hops;
  }

  /** A beat between two ticks: positions alone. */
  beat(): void {
    const { table, views } = this.#parts;
    const outOfRange = this.#parts.graph.rangeTest();
    if (outOfRange) this.#parts.graph.metric.follow(table);
    this.nextBeat();
    for (const slot of table.hostedSlots()) {
      const { clientView, attributes } = table.bySlot[slot].hosting ?? {};
      if (!clientView || table.needsCatchUp[slot]) continue;
      // Its own blocks or groups may have changed.
      if (table.changes[slot] & Change.epoch && table.withAttributes.size > 0) continue;
      const awaitsTick = outOfRange
        ? (other: number): boolean =>
            this.hasLeft(other) || (outOfRange(slot, other) && !staysAtAnyDistance(table.bySlot[other], attributes))
        : this.hasLeft;
      this.#writer.moves(
        views.entries,
        table.viewStart[slot],
        clientView,
        this.dueFor(table.session[slot]),
        table.timed[slot] === 1,
        awaitsTick,
      );
      this.#writer.finish(slot);
    }
  }
}
