import { atLeast, SLOT_BITS } from '@kiwano/geometry';
import { ByteWriter } from '@kiwano/protocol';
import { FrameKind } from '@kiwano/rpc/messages';
import type { Avatar, Hosting, InheritedView } from './avatar.ts';
import { Change, HOSTED } from './avatar-table.ts';
import type { ShardState } from './shard-state.ts';
import { UpdateBuilder, writeMoveTail } from './update-builder.ts';

/** A view entry is a slot, and above it the ticks that it may still linger: 0 while it is a neighbor. */
const SLOT_MASK = 2 ** SLOT_BITS - 1;

const POSE = Change.moved | Change.z | Change.heading;
const FIELDS = Change.z | Change.heading;
const ENDS_LINGERING = Change.jumped | Change.gone;

const NO_VIEW: InheritedView = { sightings: [], lingerTicks: [] };

/**
 * The views of all hosted avatars, end to end in one array, each in its client's order. A tick reads one
 * array and writes the other. As every viewer has the same old position of an avatar, its move is encoded once.
 */
export class Views {
  readonly #shard: ShardState;
  readonly #builder = new UpdateBuilder();
  readonly #lingerTicks: number;
  #entries: Int32Array = new Int32Array(0);
  #next: Int32Array = new Int32Array(0);
  #moveTails = new ByteWriter();
  #moveTailAt: Int32Array = new Int32Array(0);
  #used = 0;
  #lingering = 0;
  #elapsedTicks = 1;

  constructor(shard: ShardState) {
    this.#shard = shard;
    this.#lingerTicks = Math.round((shard.settings.lingerMs * shard.settings.tickHz) / 1000);
  }

  /** Whether a tick could change any view. */
  get stale(): boolean {
    return this.#lingering > 0 || this.#shard.table.changed.length > 0;
  }

  /** The entries of all views. */
  get total(): number {
    return this.#used;
  }

  /** The view as the last tick left it. Empty if it is still inherited. */
  entriesOf(slot: number): Int32Array {
    const { viewStart, viewLength } = this.#shard.table;
    return this.#entries.subarray(viewStart[slot], viewStart[slot] + viewLength[slot]);
  }

  /** The slot of the oldest entry, or -1. */
  firstOf(slot: number): number {
    const { viewStart, viewLength } = this.#shard.table;
    return viewLength[slot] > 0 ? slotOf(this.#entries[viewStart[slot]]) : -1;
  }

  /** Those in a hosted avatar's view that are still known here. */
  of(avatar: Avatar): Avatar[] {
    const { table } = this.#shard;
    const inherited = avatar.hosting?.inherited;
    if (inherited) return inherited.sightings.flatMap(({ id }) => table.get(id) ?? []);
    const seen: Avatar[] = [];
    for (const entry of this.entriesOf(avatar.slot)) {
      if (!(table.changes[slotOf(entry)] & Change.gone)) seen.push(table.bySlot[slotOf(entry)]);
    }
    return seen;
  }

  /** The ids in a hosted avatar's view, without those who linger. */
  neighborsOf({ slot, hosting }: Avatar): string[] {
    const inherited = hosting?.inherited;
    if (inherited)
      return inherited.sightings.filter((_, index) => inherited.lingerTicks[index] === 0).map(({ id }) => id);
    const neighbors = this.entriesOf(slot).filter((entry) => lingerTicksOf(entry) === 0);
    return Array.from(neighbors, (other) => this.#shard.table.bySlot[other].id);
  }

  renumber(newSlots: Int32Array): void {
    const entries = this.#entries;
    for (let at = 0; at < this.#used; at++)
      entries[at] = (entries[at] & ~SLOT_MASK) | newSlots[entries[at] & SLOT_MASK];
  }

  /** Brings every view up to the graph, and writes each client's differences to its proxy's batch. */
  update(elapsedTicks: number): void {
    const { table, graph, search, routes, settings } = this.#shard;
    const { owner, viewStart, viewLength, needsCatchUp, size } = table;
    this.#encodeMoves();
    this.#elapsedTicks = elapsedTicks;
    this.#lingering = 0;
    let used = 0;
    for (let slot = 0; slot < size; slot++) {
      if (owner[slot] !== HOSTED) continue;
      const reached = search.byLinks(graph, slot, settings.k);
      const end = needsCatchUp[slot] ? this.#catchUp(slot, reached, used) : this.#advance(slot, reached, used);
      viewStart[slot] = used;
      viewLength[slot] = end - used;
      used = end;
      if (this.#builder.sections) this.#builder.moveTo(routes.beginFrame(slot, FrameKind.update, this.#builder.size));
    }
    [this.#entries, this.#next, this.#used] = [this.#next, this.#entries, used];
  }

  #encodeMoves(): void {
    const { changed, changes, x, y, shownX, shownY, bySlot, size } = this.#shard.table;
    const tails = this.#moveTails;
    this.#moveTailAt = atLeast(this.#moveTailAt, size);
    tails.length = 0;
    for (const slot of changed) {
      if (changes[slot] & Change.gone || !(changes[slot] & POSE)) continue;
      const at = tails.length;
      this.#moveTailAt[slot] = at;
      tails.byte(0);
      writeMoveTail(tails, x[slot] - shownX[slot], y[slot] - shownY[slot], changes[slot] & FIELDS, bySlot[slot]);
      tails.bytes[at] = tails.length - at - 1;
    }
  }

  /** The hot loop: one pass over the old view finds who stays, moves and leaves. Returns the end of the new view. */
  #advance(slot: number, reached: number, begin: number): number {
    const { table, search } = this.#shard;
    const { changes } = table;
    const { stamps, stamp } = search;
    const from = table.viewStart[slot];
    const length = table.viewLength[slot];
    const next = this.#makeRoom(begin, length + reached);
    const entries = this.#entries;
    const builder = this.#builder;
    let end = begin;
    let stayed = 0;
    for (let index = 0; index < length; index++) {
      const entry = entries[from + index];
      const other = entry & SLOT_MASK;
      const change = changes[other];
      if (stamps[other] === stamp) {
        stamps[other] = stamp + 1;
        stayed++;
        next[end] = other;
      } else {
        const ticksLeft = this.#linger(entry >>> SLOT_BITS, change | changes[slot]);
        if (ticksLeft <= 0) {
          builder.leave(index);
          continue;
        }
        next[end] = other | (ticksLeft << SLOT_BITS);
      }
      if (change !== 0) {
        if (change & POSE) builder.move(end - begin, change & FIELDS, this.#moveTails.bytes, this.#moveTailAt[other]);
        if (change & Change.state) builder.state(end - begin, table.bySlot[other]);
      }
      end++;
    }
    return stayed + 1 < reached ? this.#appendEntering(reached, end) : end;
  }

  /** Like `#advance`, for a client that has other positions and states than this shard last showed. */
  #catchUp(slot: number, reached: number, begin: number): number {
    const { table, search, routes } = this.#shard;
    const hosting = table.bySlot[slot].hosting as Hosting;
    const { sightings, lingerTicks } = (!hosting.reset && hosting.inherited) || NO_VIEW;
    const next = this.#makeRoom(begin, sightings.length + reached);
    const builder = this.#builder;
    const tail = new ByteWriter(64);
    let end = begin;
    for (const [index, seen] of sightings.entries()) {
      const other = table.get(seen.id);
      const isNeighbor = other !== undefined && search.stamps[other.slot] === search.stamp;
      const change = other ? table.changes[other.slot] | table.changes[slot] : Change.gone;
      const ticksLeft = isNeighbor ? 0 : this.#linger(lingerTicks[index], change);
      if (!other || (!isNeighbor && ticksLeft <= 0)) {
        builder.leave(index);
        continue;
      }
      if (isNeighbor) search.stamps[other.slot]++;
      const fields =
        (Object.is(seen.z, other.z) ? 0 : Change.z) | (Object.is(seen.heading, other.heading) ? 0 : Change.heading);
      if (fields || seen.x !== other.x || seen.y !== other.y) {
        tail.length = 1;
        writeMoveTail(tail, other.x - seen.x, other.y - seen.y, fields, other);
        tail.bytes[0] = tail.length - 1;
        builder.move(end - begin, fields, tail.bytes, 0);
      }
      if (seen.stateDigest !== other.stateDigest) builder.state(end - begin, other);
      next[end++] = other.slot | (ticksLeft << SLOT_BITS);
    }
    builder.reset = hosting.reset;
    // The proxy learns of a new host from its first frame, so there must be one.
    if (!hosting.reset) routes.beginFrame(slot, FrameKind.present, 0);
    hosting.reset = false;
    hosting.inherited = undefined;
    table.needsCatchUp[slot] = 0;
    return this.#appendEntering(reached, end);
  }

  /** The ticks that one who is no neighbor may still stay in the view. */
  #linger(ticksLeft: number, changeOfEither: number): number {
    if (changeOfEither & ENDS_LINGERING) return 0;
    const left = ticksLeft === 0 ? this.#lingerTicks : ticksLeft - this.#elapsedTicks;
    if (left > 0) this.#lingering++;
    return left;
  }

  /** Appends those whom the search found and the old view did not tick off. */
  #appendEntering(reached: number, from: number): number {
    const { found, stamps, stamp } = this.#shard.search;
    let end = from;
    for (let i = 1; i < reached; i++) {
      if (stamps[found[i]] !== stamp) continue;
      this.#next[end++] = found[i];
      this.#builder.enter(this.#shard.table.bySlot[found[i]]);
    }
    return end;
  }

  #makeRoom(used: number, extra: number): Int32Array {
    if (used + extra > this.#next.length) {
      const written = this.#next.subarray(0, used);
      this.#next = atLeast(this.#next, Math.max(used + extra, this.#used));
      this.#next.set(written);
    }
    return this.#next;
  }
}

export function slotOf(entry: number): number {
  return entry & SLOT_MASK;
}

export function lingerTicksOf(entry: number): number {
  return entry >>> SLOT_BITS;
}
