import type { NearRule } from '../near/near-rule.ts';
import type { PairTest, SpaceGraphs } from '../spaces/space-graphs.ts';
import { type AvatarTable, HOSTED } from '../table/avatar-table.ts';
import { Change } from '../table/change.ts';
import { MAX_AGING } from './entry.ts';
import { GROUP_SIZE, News, Report } from './kernel.ts';
import { ViewGroup, type ViewRule } from './view-rule.ts';
import type { Views } from './views.ts';

interface Parts {
  table: AvatarTable;
  graph: SpaceGraphs;
  near: NearRule;
  views: Views;
}

/** All but the move. */
function newsOf(change: number): number {
  if (change & Change.gone) return News.endsLingering;
  const told = (change & Change.state ? News.state : 0) | (change & Change.trusted ? News.trusted : 0);
  return told | (change & Change.jumped ? News.endsLingering : 0);
}

/**
 * Brings the views up to the graph, a group of neighboring avatars at a time. After `next`, the kernel's
 * `reports` say what changed in each member's view.
 */
export class GroupDiff {
  /** So many slots at the start of the kernel's `reached` have entered a view of the last group. */
  enterCount = 0;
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

  begin(rules: ViewRule[]): void {
    const { table, graph, views, near } = this.#parts;
    const { size, changed, changes } = table;
    const edges = graph.start[size];
    // One more, as the search writes a slot before it knows whether it is new, and `sift` needs one that is nobody's.
    const slots = size + 1;
    views.kernel.reserve({
      cells: 2 * slots,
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
    cells.fill(0, 0, 2 * slots);
    for (let i = 0; i < changed.length; i++) cells[2 * changed[i] + 1] = newsOf(changes[changed[i]]);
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
    kernel.calls.sift(memberCount, Math.min(elapsedTicks, MAX_AGING), this.#lingerTicks, table.size);

    this.enterCount = kernel.calls.collect(reachedCount);
    const anyFull = kernel.calls.enter(this.enterCount) !== 0;
    const { members, reports } = kernel.regions;
    for (let member = 0; member < memberCount; member++)
      table.viewLength[members[member]] = reports[Report.size * member + Report.viewLength];
    if (anyFull) this.#enterFullViews(memberCount);
    views.noteFirsts(members, memberCount);
    return memberCount;
  }

  /** Giving one view more room can move all views. */
  #enterFullViews(memberCount: number): void {
    const { views } = this.#parts;
    // Appending may replace the regions, but the old ones still hold what is read here.
    const { members, reached, wave } = views.kernel.regions;
    for (let i = 0; i < this.enterCount; i++)
      for (let bits = wave[i]; bits !== 0; bits &= bits - 1)
        views.append(members[31 - Math.clz32(bits & -bits)], reached[i]);
    this.#reportViews(memberCount);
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
    const { kernel } = this.#parts.views;
    const entries = memberCount + this.#reportViews(memberCount);
    if (entries > kernel.regions.leaves.length)
      kernel.reserve({ leaves: 2 * entries, movers: 2 * entries, changers: 2 * entries });
  }

  /** Tells the kernel where the members' views are, and returns their entries. */
  #reportViews(memberCount: number): number {
    const { viewStart, viewLength, viewRoom } = this.#parts.table;
    const { members, reports } = this.#parts.views.kernel.regions;
    let entries = 0;
    for (let member = 0; member < memberCount; member++) {
      const slot = members[member];
      reports[Report.size * member + Report.viewStart] = viewStart[slot];
      reports[Report.size * member + Report.viewLength] = viewLength[slot];
      reports[Report.size * member + Report.viewRoom] = viewRoom[slot];
      entries += viewLength[slot];
    }
    return entries;
  }
}
