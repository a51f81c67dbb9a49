import { setTimeout as sleep } from 'node:timers/promises';
import type { Neighbor } from '@kiwano/client';
import { globalNeighbors } from '@kiwano/geometry';
import { fromSteps, toSteps } from '@kiwano/protocol';
import type { Present } from './players.ts';

/** A view that is right only in passing is not exact. */
const STEADY_TICKS = 3;

/** Enough to see a pattern in. The count of wrong views is always whole. */
const MAX_NAMED_DIFFERENCES = 10;

export interface Verdict {
  views: number;
  wrongViews: number;
  /** The first difference in each of the first wrong views. */
  differences: string[];
  /** From the pause until the views were exact, or until the deadline. */
  waitedMs: number;
}

/**
 * Compares the views of a crowd that stands still with one global triangulation, once a tick, until
 * they are exact and stay so, or until lingering has ended and `settleMs` more have passed.
 */
export async function verifyViews(crowd: Present[], settleMs: number, check: () => unknown): Promise<Verdict> {
  if (crowd.length === 0) return { views: 0, wrongViews: 0, differences: [], waitedMs: 0 };
  const { k, tickHz, lingerMs, range = Infinity, hopHz = [tickHz] } = crowd[0].avatar.world;
  const expected = globalNeighbors(crowd, k, toSteps(range)).map((indices) => indices.map((index) => crowd[index]));
  const ours = new Set(crowd.map(({ id }) => id));
  const limitMs = lingerMs + 1000 / Math.min(...hopHz) + settleMs;
  const startMs = performance.now();
  let waitedMs = 0;
  for (let exactTicks = 0; ; await sleep(1000 / tickHz)) {
    await check();
    const wrong = crowd.flatMap((viewer, index) => difference(viewer, expected[index], ours) ?? []);
    if (exactTicks === 0 || wrong.length > 0) waitedMs = Math.round(performance.now() - startMs);
    exactTicks = wrong.length === 0 ? exactTicks + 1 : 0;
    if (exactTicks === STEADY_TICKS || (wrong.length > 0 && waitedMs > limitMs)) {
      const differences = wrong.slice(0, MAX_NAMED_DIFFERENCES);
      return { views: crowd.length, wrongViews: wrong.length, differences, waitedMs };
    }
  }
}

function difference({ id, avatar }: Present, expected: Present[], ours: Set<string>): string | undefined {
  const name = JSON.stringify;
  const view: ReadonlyMap<string, Neighbor> = avatar.neighbors;
  const grid = toSteps(avatar.world.positionGrid ?? 0) || 1;
  // A stranger comes first, because it explains every other difference.
  for (const seen of view.keys()) {
    if (!ours.has(seen)) return `${name(id)} sees ${name(seen)}, who has left or is not of this crowd`;
  }
  for (const neighbor of expected) {
    const seen = view.get(neighbor.id);
    if (!seen) return `${name(id)} does not see its neighbor ${name(neighbor.id)}`;
    const [x, y] = [neighbor.x, neighbor.y].map((steps) => fromSteps(Math.round(steps / grid) * grid));
    if (seen.x !== x || seen.y !== y) {
      return `${name(id)} sees ${name(seen.id)} at (${seen.x}, ${seen.y}) instead of (${x}, ${y})`;
    }
  }
  if (view.size === expected.length) return undefined;
  const extra = [...view.keys()].find((seen) => !expected.some((neighbor) => neighbor.id === seen));
  return `${name(id)} sees ${name(extra)}, who is not its neighbor`;
}
