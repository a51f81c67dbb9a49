import { toSteps } from '@kiwano/protocol';
import type { AvatarTable } from '../avatar-table.ts';
import type { ShardState } from '../shard-state.ts';
import { EXPIRED, entryOf, slotOf } from './entry.ts';
import type { Views } from './views.ts';

/** The limit of sight, in a world that has one. Links still run through those whom it hides. */
export class Fog {
  readonly #table: AvatarTable;
  readonly #views: Views;
  /** Goes by the positions that the graph last followed. */
  readonly hides: (a: number, b: number) => boolean;

  constructor({ table, views, graph }: ShardState, range: number) {
    this.#table = table;
    this.#views = views;
    this.hides = graph.rangeTest(toSteps(range));
  }

  /** Takes those out of range from what a search found, and ends their lingering. */
  cover(memberCount: number, reachedCount: number): void {
    const { members, cells, reached, entries } = this.#views.kernel.regions;
    for (let i = 0; i < reachedCount; i++) {
      for (let bits = cells[2 * reached[i]]; bits !== 0; ) {
        const member = 31 - Math.clz32(bits);
        bits ^= 1 << member;
        cells[2 * reached[i]] ^= +this.hides(members[member], reached[i]) << member;
      }
    }
    const { viewStart, viewLength } = this.#table;
    for (let member = 0; member < memberCount; member++) {
      const slot = members[member];
      for (let at = viewStart[slot], end = at + viewLength[slot]; at < end; at++) {
        if (this.hides(slot, slotOf(entries[at]))) entries[at] = entryOf(slotOf(entries[at]), EXPIRED);
      }
    }
  }
}
