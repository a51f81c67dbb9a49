import type { NearRule } from '../near/near-rule.ts';
import type { PairTest, SpaceGraphs } from '../spaces/space-graphs.ts';
import { type AvatarTable, HOSTED } from '../table/avatar-table.ts';
import { Change } from '../table/change.ts';
import { MAX_AGING } from './entry.ts';
import { GROUP_SIZE, News, Report } from './kernel.ts';
import { ViewGroup, type ViewRule } from './view-rule.ts';
import type { Views } from './views.ts';
import type { WordPool } from './word-pool.ts';

/** The longest move: a skip, two differences across the world, `z`, `heading` and the time. */
const MAX_MOVE_WORDS = 11;

interface Parts {
  table: AvatarTable;
  graph: SpaceGraphs;
  near: NearRule;
  views: Views;
}

function newsOf(change: number, moveRun: number): number {
  const told = (moveRun << News.runShift) | (change & (Change.state | Change.trusted) ? News.state : 0);
  return told | (told === 0 ? 0 : News.any) | (change & (Change.jumped | Change.gone) ? News.endsLingering : 0);
}

/**
 * Brings the views up to the graph, a group of neighboring avatars at a time. After `next`, the kernel's
 * `reports` say what changed in each member's view, and the entries past the reported length have entered.
 */
export class GroupDiff {
  readonly #parts: Parts;
  readonly #group: ViewGroup;
  #outOfRange: PairTest | undefined;
  readonly #lingerTicks: number;
  #rules: ViewRule[] = [];
  #seed = 0;
  /** The values of `k` whose avatars are still to be grouped, after the one in hand. */
  #ks: number[] = [];
  #k = 0;
  /** While the near rule's leaves are the groups. */
  #byLeaves = false;

  constructor(parts: Parts, lingerTicks: number) {
    this.#parts = parts;
    this.#group = new ViewGroup(parts.views);
    this.#lingerTicks = lingerTicks;
  }

  /** `encodeMove` returns the run in `moves` of a changed slot's move, or 0 if there is none to send. */
  begin(rules: ViewRule[], moves: WordPool, encodeMove: (slot: number) => number): void {
    const { table, graph, views, near } = this.#parts;
    const { size, changes } = table;
    const edges = graph.start[size];
    // One more, as the search writes a slot before it knows whether it is new.
    const slots = size + 1;
    views.kernel.reserve({
      cells: 2 * size,
      start: slots,
      linkEnd: size,
      adjacent: edges,
      waiting: size,
      // A rule may list a slot again after the range has cut it.
      reached: 2 * slots + GROUP_SIZE,
      wave: slots,
    });
    const { cells, start, linkEnd, adjacent } = views.kernel.regions;
    start.set(graph.start.subarray(0, slots));
    linkEnd.set(graph.linkEnd.subarray(0, size));
    adjacent.set(graph.adjacent.subarray(0, edges));
    cells.fill(0, 0, 2 * size);
    for (let slot = 0; slot < size; slot++) {
      if (changes[slot] !== 0) cells[2 * slot + 1] = newsOf(changes[slot], encodeMove(slot));
    }
    views.kernel.reserve({ moveRuns: moves.used });
    views.kernel.regions.moveRuns.set(moves.words.subarray(0, moves.used));
    near.begin();
    this.#byLeaves = table.spaces.withNear.size > 0;
    this.#ks = table.spaces.ks;
    this.#seed = size;
    this.#outOfRange = graph.rangeTest();
    this.#rules = rules.filter(({ active }) => active);
    for (const rule of this.#rules) rule.begin?.();
  }

  /** Returns the size of the next group, or 0 at the end. */
  next(elapsedTicks: number): number {
    const { table, views } = this.#parts;
    const { kernel } = views;
    const memberCount = this.#gather();
    if (memberCount === 0) return 0;
    const reachedCount = this.#applyRules(memberCount, kernel.calls.search(memberCount, this.#k));
    this.#openReports(memberCount);
    kernel.calls.sift(memberCount, Math.min(elapsedTicks, MAX_AGING), this.#lingerTicks);

    // Appending may replace the regions, but the old ones still hold what is read here.
    const { members, reports, reached, wave } = kernel.regions;
    const entering = kernel.calls.collect(reachedCount);
    for (let member = 0; member < memberCount; member++)
      table.viewLength[members[member]] = reports[Report.size * member + Report.viewLength];
    for (let i = 0; i < entering; i++) {
      for (let bits = wave[i]; bits !== 0; ) {
        const member = 31 - Math.clz32(bits);
        bits ^= 1 << member;
        views.append(members[member], reached[i]);
      }
    }
    return memberCount;
  }

  /** Chooses the next group, whose members all have one `k`. */
  #gather(): number {
    const { table, views, near } = this.#parts;
    const { kernel } = views;
    if (this.#byLeaves) {
      const count = near.nextGroup(kernel.regions.members);
      this.#byLeaves = count > 0;
      if (this.#byLeaves) {
        this.#k = near.space.k;
        return count;
      }
    }
    for (;;) {
      const count = kernel.calls.gather(this.#seed, table.size);
      if (count > 0) {
        this.#seed = kernel.regions.members[0];
        return count;
      }
      if (this.#ks.length === 0) return 0;
      this.#k = this.#ks.pop() as number;
      this.#seed = 0;
      this.#markWaiting();
    }
  }

  #markWaiting(): void {
    const { table, views } = this.#parts;
    const { size, owner, space, spaces, bySlot } = table;
    const { waiting } = views.kernel.regions;
    for (let slot = 0; slot < size; slot++) waiting[slot] = +(owner[slot] === HOSTED);
    if (spaces.ks.length === 1 && spaces.withNear.size === 0) return;
    for (let slot = 0; slot < size; slot++) {
      if (waiting[slot] === 0) continue;
      const { k, near } = spaces.byIndex[space[slot]];
      if (k !== this.#k || (near && !bySlot[slot].background)) waiting[slot] = 0;
    }
  }

  /** Returns the new count of slots reached. */
  #applyRules(memberCount: number, reachedCount: number): number {
    const group = this.#group;
    group.memberCount = memberCount;
    group.reachedCount = reachedCount;
    if (this.#byLeaves) this.#parts.near.addNeighbors(group);
    for (const rule of this.#rules) rule.addNeighbors?.(group);
    // Links still run through those whom the range hides.
    if (this.#outOfRange) group.remove(this.#parts.table, this.#outOfRange);
    for (const rule of this.#rules) rule.addDistant?.(group);
    for (const rule of this.#rules) rule.filter?.(group);
    return group.reachedCount;
  }

  #openReports(memberCount: number): void {
    const { table, views } = this.#parts;
    const { members, reports, leaves } = views.kernel.regions;
    let entries = memberCount;
    for (let member = 0; member < memberCount; member++) {
      reports[Report.size * member + Report.viewStart] = table.viewStart[members[member]];
      reports[Report.size * member + Report.viewLength] = table.viewLength[members[member]];
      reports[Report.size * member + Report.timed] = table.timed[members[member]];
      entries += table.viewLength[members[member]];
    }
    if (entries <= leaves.length) return;
    for (const [name, words] of [
      ['leaves', 1],
      ['movers', 1],
      ['moveBytes', MAX_MOVE_WORDS],
    ] as const)
      views.kernel.resize(name, 2 * entries * words);
  }
}
