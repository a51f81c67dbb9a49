import { areaHolds, type StepArea } from '@kiwano/geometry';
import { ByteWriter } from '@kiwano/protocol';
import { filterBetween } from '@kiwano/rpc/messages';
import { Change, type ShardContext, UpdateBuilder } from '@kiwano/shard-core';
import type { CameraUpdate, Subscription } from '../messages.pb.ts';
import { addToRank, leastRankWithin } from '../ranks.ts';
import { PERFORMER, type ShownSpace } from './shown-avatars.ts';

const FIELDS = Change.z | Change.heading;

const builder = new UpdateBuilder();
const out = new ByteWriter();

/** By slot: who is to be listed, and is not yet. Shared by all streams, each of which leaves it clear. */
let wanted = new Uint8Array(0);

type Parts = Pick<ShardContext, 'table' | 'rounder'>;

/** The hosted avatars that one camera sees, sent as the view of one client. */
export class CameraStream {
  subscription: Subscription;
  readonly #parts: Parts;
  /** The proxy's list. */
  #slots: number[] = [];
  #written = { shown: -1, subscription: -1 };

  constructor(parts: Parts, subscription: Subscription) {
    this.#parts = parts;
    this.subscription = subscription;
  }

  renumber(newSlots: Int32Array): void {
    this.#slots = this.#slots.map((slot) => newSlots[slot]);
  }

  /** Call at every tick, as moves are relative to the last. */
  tick(shown: ShownSpace): CameraUpdate | undefined {
    const { key, version, limit } = this.subscription;
    if (this.#written.shown === shown.version && this.#written.subscription === version) return undefined;
    this.#written = { shown: shown.version, subscription: version };
    const { inside, counts } = this.#survey(shown);
    const leastRank = Math.max(this.subscription.leastRank, leastRankWithin(counts, limit));
    const sample = inside.filter((slot) => shown.ranks[slot] >= leastRank);
    if (wanted.length < shown.ranks.length) wanted = new Uint8Array(shown.ranks.length);
    for (const slot of sample) wanted[slot] = 1;
    const handedOver = this.#writeListed();
    this.#writeEntering(sample);
    out.reserve(builder.size);
    builder.moveTo(out);
    return { key, version, update: out.take(), handedOver, counts, leastRank };
  }

  /** The slots of the performers and of those in the area, and the number of the latter by rank. */
  #survey({ slots, x, y, ranks }: ShownSpace): { inside: number[]; counts: number[] } {
    const area = this.subscription.area as StepArea;
    const anyFilter = this.#parts.table.withAttributes.size > 0;
    const inside: number[] = [];
    const counts: number[] = [];
    for (let i = 0; i < slots.length; i++) {
      const slot = slots[i];
      if (ranks[slot] !== PERFORMER && !areaHolds(area, x[slot], y[slot])) continue;
      if (anyFilter && this.#isFiltered(slot)) continue;
      inside.push(slot);
      if (ranks[slot] !== PERFORMER) addToRank(counts, ranks[slot], 1);
    }
    return { inside, counts };
  }

  #isFiltered(slot: number): boolean {
    const { viewer } = this.subscription;
    const { id, attributes } = this.#parts.table.bySlot[slot];
    return !!viewer && !!attributes && filterBetween(viewer, { id, ...attributes }) !== undefined;
  }

  /** Returns the ids of those who leave the list for another shard's. */
  #writeListed(): string[] {
    const { table, rounder } = this.#parts;
    const { changes, x, y, shownX, shownY, bySlot } = table;
    const slots = this.#slots;
    const handedOver: string[] = [];
    let kept = 0;
    for (let place = 0; place < slots.length; place++) {
      const slot = slots[place];
      if (!wanted[slot]) {
        builder.leave(place);
        if (this.#isElsewhere(slot)) handedOver.push(bySlot[slot].id);
        continue;
      }
      wanted[slot] = 0;
      if (changes[slot] !== 0) {
        const [dx, dy] = [
          rounder.show(x[slot]) - rounder.show(shownX[slot]),
          rounder.show(y[slot]) - rounder.show(shownY[slot]),
        ];
        const fields = changes[slot] & FIELDS;
        if (dx !== 0 || dy !== 0 || fields !== 0)
          builder.move(kept, dx, dy, fields, bySlot[slot], table.timeByteOf(slot));
        if (changes[slot] & Change.state) builder.state(kept, bySlot[slot]);
        if (changes[slot] & Change.trusted) builder.trusted(kept, bySlot[slot]);
      }
      slots[kept++] = slot;
    }
    slots.length = kept;
    return handedOver;
  }

  #writeEntering(sample: number[]): void {
    const { table, rounder } = this.#parts;
    for (const slot of sample) {
      if (!wanted[slot]) continue;
      wanted[slot] = 0;
      const avatar = table.bySlot[slot];
      builder.enter(rounder.neighbor(avatar), table.jumpedRecently(slot));
      if (avatar.trusted.length > 0) builder.trusted(this.#slots.length, avatar);
      this.#slots.push(slot);
    }
  }

  #isElsewhere(slot: number): boolean {
    const { table, rounder } = this.#parts;
    const { hosting, host, unlinked, x, y } = table.bySlot[slot];
    if (hosting || host === '' || this.#isFiltered(slot)) return false;
    return unlinked || areaHolds(this.subscription.area as StepArea, rounder.show(x), rounder.show(y));
  }
}
