import { DelaunayGraph, globalNeighbors, HopSearch, offsetPoints } from '@kiwano/geometry';
import { toSteps } from '@kiwano/protocol';
import { indexOf, LINGER_TICKS } from './live/judge.ts';
import { mean, TICK_MS } from './measure.ts';
import type { PaperCrowd } from './paper-crowd.ts';
import type { Step } from './paper-log.ts';

type View = Awaited<ReturnType<PaperCrowd['viewOf']>>;

/** Gives a function from an avatar to its neighbors, among the positions that updates had shown up to a tick. */
function neighborsAt({ avatars }: PaperCrowd, trails: Step[][], tick: number) {
  // The few whom no noting gateway sees count from the tick after their move was sent.
  const shown = ({ seenAt, sentMs }) =>
    seenAt === undefined ? tickOf(performance.timeOrigin + sentMs) < tick : tickOf(seenAt) <= tick;
  const graph = new DelaunayGraph();
  graph.update(offsetPoints(avatars.map(({ id }, index) => ({ id, ...trails[index].findLast(shown) }))));
  const search = new HopSearch();
  search.reserve(avatars.length);
  return (index: number) => Array.from(search.found.subarray(1, search.byLinks(graph, index, 3)));
}

const tickOf = (time: number) => Math.floor((time + TICK_MS / 20) / TICK_MS);

/** The share of these views that had all the neighbors of their tick, and no others but those of the last ticks. */
export function exactAtTicks(crowd: PaperCrowd, trails: Step[][], views: View[]) {
  const verdicts = views.map(({ index, ids, time }) => {
    return { index, tick: tickOf(time), unexplained: new Set(ids.map(indexOf)), complete: false };
  });
  const ticks = new Set(
    verdicts.flatMap(({ tick }) => Array.from({ length: LINGER_TICKS + 1 }, (_, ago) => tick - ago)),
  );
  for (const tick of [...ticks].sort((a, b) => b - a)) {
    const neighborsOf = neighborsAt(crowd, trails, tick);
    for (const verdict of verdicts.filter((one) => one.tick >= tick && one.tick - LINGER_TICKS <= tick)) {
      const neighbors = neighborsOf(verdict.index);
      if (verdict.tick === tick) verdict.complete = neighbors.every((other) => verdict.unexplained.has(other));
      for (const other of neighbors) verdict.unexplained.delete(other);
    }
  }
  return mean(verdicts.map(({ complete, unexplained }) => +(complete && unexplained.size === 0)));
}

/**
 * With the crowd at rest: the share of exact views, and how many of the entries that connections should hold are
 * missing, out of date or left over. Updates carry differences, so one that was lost would still show here.
 */
export async function judgeAtEnd(crowd: PaperCrowd) {
  const { avatars, carriers, handles } = crowd;
  const sets = globalNeighbors(avatars, 3);
  let exact = 0;
  for (let at = 0; at < avatars.length; at += 1000) {
    const views = await Promise.all(avatars.slice(at, at + 1000).map((_, offset) => crowd.viewOf(at + offset)));
    for (const { index, ids } of views) {
      const seen = new Set(ids.map(indexOf));
      exact += +(ids.length === sets[index].length && sets[index].every((other) => seen.has(other)));
    }
  }
  let wrongEntries = 0;
  for (const connection of [...crowd.gateways, ...crowd.probes]) {
    const isOwn = (index: number) => (carriers[index] ?? handles[index]) === connection;
    const due = new Set(sets.flatMap((set, index) => (isOwn(index) ? set.filter((other) => !isOwn(other)) : [])));
    for (const { id, x, y } of connection.neighbors.values()) {
      const index = indexOf(id);
      wrongEntries += +!(due.delete(index) && avatars[index].x === toSteps(x) && avatars[index].y === toSteps(y));
    }
    wrongEntries += due.size;
  }
  return { exactAtEnd: exact / avatars.length, wrongEntries };
}
