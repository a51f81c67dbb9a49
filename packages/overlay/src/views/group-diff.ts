import { atLeast, GROUP_SIZE, type GroupSearch, SLOT_BITS } from '@kiwano/geometry';
import { type AvatarTable, Change } from '../avatar-table.ts';
import { MAX_AGING, SLOT_MASK } from './entry.ts';
import type { Views } from './views.ts';

const ENDS_LINGERING = Change.jumped | Change.gone;

/** Brings the views of one searched group up to date, and keeps what changed in each for a writer. */
export class GroupDiff {
  /** Places in the old views, member after member. Those of member `m` begin at `leavesFrom[m]`. */
  leaves: Int32Array = new Int32Array(0);
  readonly leavesFrom = new Int32Array(GROUP_SIZE + 1);
  /** Likewise, the places in the new views of those who stay and have `Change.shown`. */
  moves: Int32Array = new Int32Array(0);
  readonly movesFrom = new Int32Array(GROUP_SIZE + 1);
  /** How many stay. The entries behind them have entered. */
  readonly kept = new Int32Array(GROUP_SIZE);
  /** The `Change` bits of all who stay. */
  readonly changes = new Uint8Array(GROUP_SIZE);
  readonly #table: AvatarTable;
  readonly #views: Views;
  readonly #lingerTicks: number;

  constructor(table: AvatarTable, views: Views, lingerTicks: number) {
    this.#table = table;
    this.#views = views;
    this.#lingerTicks = lingerTicks;
  }

  run({ members, memberCount, masks, reached, reachedCount }: GroupSearch, elapsedTicks: number): void {
    const entries = this.#fetch(members, memberCount) + 1;
    this.leaves = atLeast(this.leaves, entries);
    this.moves = atLeast(this.moves, entries);
    const aging = Math.min(elapsedTicks, MAX_AGING) << SLOT_BITS;
    for (let member = 0; member < memberCount; member++) this.#sift(member, members[member], masks, aging);

    // The bits that no old entry has ticked off are those who enter.
    const views = this.#views;
    for (let i = 0; i < reachedCount; i++) {
      for (let bits = masks[reached[i]]; bits !== 0; ) {
        const member = 31 - Math.clz32(bits);
        bits ^= 1 << member;
        views.append(members[member], reached[i]);
      }
    }
  }

  /** Reads a word of each cache line, so that the processor waits for all views at once. Returns their total length. */
  #fetch(members: Int32Array, memberCount: number): number {
    const { viewStart, viewLength } = this.#table;
    const { entries } = this.#views;
    let total = 0;
    let any = 0;
    for (let member = 0; member < memberCount; member++) {
      const from = viewStart[members[member]];
      const length = viewLength[members[member]];
      total += length;
      if (length > 0)
        any |=
          entries[from] |
          entries[from + (length >> 2)] |
          entries[from + (length >> 1)] |
          entries[from + length - 1 - (length >> 2)] |
          entries[from + length - 1];
    }
    // No entry is negative, but using them keeps the compiler from dropping the reads.
    return total + (any >>> 31);
  }

  /** The hot loop: one pass over a view ages it and closes its gaps. Only leaving, which is rare, takes a branch. */
  #sift(member: number, slot: number, masks: Int32Array, aging: number): void {
    const { changes, viewStart, viewLength } = this.#table;
    const { entries } = this.#views;
    const { leaves, moves } = this;
    const tooOld = (changes[slot] & ENDS_LINGERING ? 1 : this.#lingerTicks + 1) << SLOT_BITS;
    const otherMembers = ~(1 << member);
    const from = viewStart[slot];
    const to = (from + viewLength[slot]) | 0;
    let leaveCount = this.leavesFrom[member];
    let moveCount = this.movesFrom[member];
    let end = from;
    let allChanges = 0;
    for (let at = from; at < to; at = (at + 1) | 0) {
      const entry = entries[at];
      const other = entry & SLOT_MASK;
      const mask = masks[other];
      const change = changes[other];
      masks[other] = mask & otherMembers;
      // All ones for one who is no neighbor now.
      const away = (((mask >> member) & 1) - 1) | 0;
      const aged = (entry + aging) & (away | SLOT_MASK);
      if (aged >= tooOld || (change & ENDS_LINGERING & away) !== 0) {
        leaves[leaveCount++] = at - from;
        continue;
      }
      entries[end] = aged;
      moves[moveCount] = (end - from) | 0;
      moveCount = (moveCount + (change >> 7)) | 0;
      allChanges |= change;
      end = (end + 1) | 0;
    }
    viewLength[slot] = this.kept[member] = end - from;
    this.leavesFrom[member + 1] = leaveCount;
    this.movesFrom[member + 1] = moveCount;
    this.changes[member] = allChanges;
  }
}
