import { Change, HOSTED, type ShardContext } from '@kiwano/shard-core';
import { rankOf } from '../ranks.ts';

/** In place of a rank. */
export const PERFORMER = 255;

type Parts = Pick<ShardContext, 'table' | 'rounder'>;

/** The hosted avatars of one space. The columns are by slot, and shared by all spaces. */
export type ShownSpace = Pick<ShownAvatars, 'version' | 'x' | 'y' | 'ranks'> & {
  slots: Int32Array;
  performers: string[];
};

/** The hosted avatars as cameras see them, drawn up once a tick for all. */
export class ShownAvatars {
  /** Grows whenever a hosted avatar may have changed. */
  version = 0;
  /** By slot, as are the ranks. In steps, as others see them. */
  x = new Float64Array(0);
  y = new Float64Array(0);
  ranks = new Uint8Array(0);
  readonly #parts: Parts;
  #slots: Int32Array = new Int32Array(0);
  #stale = true;

  constructor(parts: Parts) {
    this.#parts = parts;
  }

  /** Call when slots were renumbered, or a tick went by without `update`. */
  invalidate(): void {
    this.#stale = true;
  }

  update(): void {
    const { table, rounder } = this.#parts;
    // A transfer marks no change.
    if (!this.#stale && table.changed.length === 0 && table.hostedCount === this.#slots.length) return;
    if (this.ranks.length < table.size) {
      const { length } = table.x;
      [this.x, this.y, this.ranks] = [new Float64Array(length), new Float64Array(length), new Uint8Array(length)];
      this.#stale = true;
    }
    this.#slots = table.hostedSlots();
    for (const slot of this.#stale ? this.#slots : table.changed) {
      if (table.owner[slot] !== HOSTED) continue;
      this.x[slot] = rounder.show(table.x[slot]);
      this.y[slot] = rounder.show(table.y[slot]);
      if (!this.#stale && !(table.changes[slot] & Change.epoch)) continue;
      const { id, unlinked } = table.bySlot[slot];
      this.ranks[slot] = unlinked ? PERFORMER : rankOf(id);
    }
    this.#stale = false;
    this.version++;
  }

  /** It holds until `version` changes. */
  inSpace(name: string): ShownSpace {
    const { table } = this.#parts;
    const { version, x, y, ranks } = this;
    const space = table.spaces.get(name);
    if (!space) return { version, x, y, ranks, slots: new Int32Array(0), performers: [] };
    const slots = space.hostedCount === table.hostedCount ? this.#slots : table.hostedSlotsIn(space);
    const performers = [...table.unlinked].filter((avatar) => avatar.hosting && avatar.space === space);
    return { version, x, y, ranks, slots, performers: performers.map(({ id }) => id) };
  }
}
