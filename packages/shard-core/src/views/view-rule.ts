import type { Space } from '../spaces/space.ts';
import type { PairTest } from '../spaces/space-graphs.ts';
import type { Avatar } from '../table/avatar.ts';
import type { AvatarTable } from '../table/avatar-table.ts';
import { EXPIRED, entryOf, slotOf } from './entry.ts';
import type { Views } from './views.ts';

/** The avatars whose views are being computed together. Bit `n` of a mask stands for `members[n]`. */
export class ViewGroup {
  memberCount = 0;
  reachedCount = 0;
  readonly #views: Views;

  constructor(views: Views) {
    this.#views = views;
  }

  /** Their slots. Only the first `memberCount` count. */
  get members(): Int32Array {
    return this.#views.kernel.regions.members;
  }

  /** 0 unless the slot is a member's. */
  maskOf(slot: number): number {
    const member = this.members.indexOf(slot);
    return member >= 0 && member < this.memberCount ? 1 << member : 0;
  }

  /** The mask of the members that are in a space. */
  maskIn({ space }: AvatarTable, { index }: Space): number {
    const { members } = this;
    let mask = 0;
    for (let member = 0; member < this.memberCount; member++) mask |= +(space[members[member]] === index) << member;
    return mask;
  }

  /** Puts a slot in the views of some members. */
  add(slot: number, mask: number): void {
    const { cells, reached } = this.#views.kernel.regions;
    if (mask !== 0 && cells[2 * slot] === 0) reached[this.reachedCount++] = slot;
    cells[2 * slot] |= mask;
  }

  /** Takes each pair of a member and another slot that `hides` names out of the views, with no lingering. */
  remove(table: AvatarTable, hides: PairTest): void {
    const { members, cells, reached, entries } = this.#views.kernel.regions;
    const { memberCount, reachedCount } = this;
    for (let i = 0; i < reachedCount; i++) {
      for (let bits = cells[2 * reached[i]]; bits !== 0; ) {
        const member = 31 - Math.clz32(bits);
        bits ^= 1 << member;
        cells[2 * reached[i]] ^= +hides(members[member], reached[i]) << member;
      }
    }

    const { viewStart, viewLength } = table;
    for (let member = 0; member < memberCount; member++) {
      const slot = members[member];
      for (let at = viewStart[slot], end = at + viewLength[slot]; at < end; at++) {
        if (hides(slot, slotOf(entries[at]))) entries[at] = entryOf(slotOf(entries[at]), EXPIRED);
      }
    }
  }
}

/** A feature's say in who sees whom. For each group, the steps run in the order below, after the search over links. */
export interface ViewRule {
  /** Read once a tick. While it is false, nothing else is called. */
  readonly active: boolean;
  /** Once a tick, when the kernel has its copy of the graph. */
  begin?(): void;
  /** Adds neighbors, whom `--range` then cuts. */
  addNeighbors?(group: ViewGroup): void;
  /** Adds those who are seen at any distance. */
  addDistant?(group: ViewGroup): void;
  /** Takes pairs out, whichever step has added them. */
  filter?(group: ViewGroup): void;
  /** For the server API: whether this rule pins `other` in the viewer's view. */
  pins?(viewer: Avatar, other: Avatar): boolean;
}
