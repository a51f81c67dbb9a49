import { Change, HOSTED } from '../avatar-table.ts';
import type { ShardState } from '../shard-state.ts';
import { MAX_AGING } from './entry.ts';
import type { Fog } from './fog.ts';
import { News, Report } from './kernel.ts';
import type { WordPool } from './word-pool.ts';

/** The longest move: a skip, two differences across the world, `z` and `heading`. */
const MAX_MOVE_WORDS = 10;

function newsOf(change: number, moveRun: number): number {
  const told = (moveRun << News.runShift) | (change & Change.state ? News.state : 0);
  return told | (told === 0 ? 0 : News.any) | (change & (Change.jumped | Change.gone) ? News.endsLingering : 0);
}

/**
 * Brings the views up to the graph, a group of neighboring avatars at a time. After `next`, the kernel's
 * `reports` say what changed in each member's view, and the entries past the reported length have entered.
 */
export class GroupDiff {
  readonly #shard: ShardState;
  readonly #fog: Fog | undefined;
  readonly #lingerTicks: number;
  #seed = 0;

  constructor(shard: ShardState, fog: Fog | undefined, lingerTicks: number) {
    this.#shard = shard;
    this.#fog = fog;
    this.#lingerTicks = lingerTicks;
  }

  /** `encodeMove` returns the run in `moves` of a changed slot's move, or 0 if there is none to send. */
  begin(moves: WordPool, encodeMove: (slot: number) => number): void {
    const { table, graph, views } = this.#shard;
    const { size, owner, changes } = table;
    const edges = graph.start[size];
    // One more, as the search writes a slot before it knows whether it is new.
    const slots = size + 1;
    views.kernel.reserve({
      cells: 2 * size,
      start: slots,
      linkEnd: size,
      adjacent: edges,
      waiting: size,
      reached: slots,
      wave: slots,
    });
    const { cells, start, linkEnd, adjacent, waiting } = views.kernel.regions;
    start.set(graph.start.subarray(0, slots));
    linkEnd.set(graph.linkEnd.subarray(0, size));
    adjacent.set(graph.adjacent.subarray(0, edges));
    cells.fill(0, 0, 2 * size);
    for (let slot = 0; slot < size; slot++) {
      waiting[slot] = +(owner[slot] === HOSTED);
      if (changes[slot] !== 0) cells[2 * slot + 1] = newsOf(changes[slot], encodeMove(slot));
    }
    views.kernel.reserve({ moveRuns: moves.used });
    views.kernel.regions.moveRuns.set(moves.words.subarray(0, moves.used));
    this.#seed = 0;
    if (this.#shard.stage.occupied) this.#shard.stage.lendLinks();
  }

  /** Returns the size of the next group, or 0 at the end. */
  next(elapsedTicks: number): number {
    const { table, views, stage, settings } = this.#shard;
    const { kernel } = views;
    const memberCount = kernel.calls.gather(this.#seed, table.size);
    if (memberCount === 0) return 0;
    let reachedCount = kernel.calls.search(memberCount, settings.k);
    this.#seed = kernel.regions.members[0];
    const cover = (count: number): void => this.#fog?.cover(memberCount, count);
    if (stage.occupied) reachedCount = stage.join(memberCount, reachedCount, cover);
    else cover(reachedCount);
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

  #openReports(memberCount: number): void {
    const { table, views } = this.#shard;
    const { members, reports, leaves } = views.kernel.regions;
    let entries = memberCount;
    for (let member = 0; member < memberCount; member++) {
      reports[Report.size * member + Report.viewStart] = table.viewStart[members[member]];
      reports[Report.size * member + Report.viewLength] = table.viewLength[members[member]];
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
