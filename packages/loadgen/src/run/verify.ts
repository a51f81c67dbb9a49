import { setTimeout as sleep } from 'node:timers/promises';
import type { Position } from '@kiwano/protocol';
import { expectedViews } from './expected-views.ts';
import type { Present } from './players.ts';
import { formatPosition, positionsShownIn, samePosition } from './positions.ts';

/** A view that is right only in passing is not exact. */
const STEADY_TICKS = 3;

/** Enough to see a pattern in. The count of wrong views is always whole. */
const MAX_NAMED_DIFFERENCES = 10;

type Shown = { id: string; at: Position };

export interface Verdict {
  views: number;
  wrongViews: number;
  /** The first difference in each of the first wrong views. */
  differences: string[];
  /** From the pause until the views were exact, or until the deadline. */
  waitedMs: number;
}

/**
 * Compares the views of a crowd that stands still with one triangulation of each space, once a tick, until
 * they are exact and stay so, or until lingering has ended and `settleMs` more have passed.
 */
export async function verifyViews(crowd: Present[], settleMs: number, check: () => unknown): Promise<Verdict> {
  if (crowd.length === 0) return { views: 0, wrongViews: 0, differences: [], waitedMs: 0 };
  const { world } = crowd[0].avatar;
  const { tickHz, lingerMs, hopHz = [tickHz] } = world;
  const expected = expectedOf(crowd);
  const ours = new Set(crowd.map(({ id }) => id));
  const limitMs = lingerMs + 1000 / Math.min(...hopHz) + settleMs;
  const startMs = performance.now();
  let waitedMs = 0;
  for (let exactTicks = 0; ; await sleep(1000 / tickHz)) {
    // Fetching the views of a large crowd takes seconds, and the first of them are as old as the look.
    const overdue = performance.now() - startMs > limitMs;
    await check();
    const wrong = crowd.flatMap((viewer) => difference(viewer, expected.get(viewer) as Shown[], ours) ?? []);
    if (exactTicks === 0 || wrong.length > 0) waitedMs = Math.round(performance.now() - startMs);
    exactTicks = wrong.length === 0 ? exactTicks + 1 : 0;
    if (exactTicks === STEADY_TICKS || (wrong.length > 0 && overdue)) {
      const differences = wrong.slice(0, MAX_NAMED_DIFFERENCES);
      return { views: crowd.length, wrongViews: wrong.length, differences, waitedMs };
    }
  }
}

function expectedOf(crowd: Present[]): Map<Present, Shown[]> {
  const spaces = new Map<string, Present[]>();
  for (const one of crowd) {
    const members = spaces.get(one.avatar.space) ?? [];
    spaces.set(one.avatar.space, members);
    members.push(one);
  }
  const expected = new Map<Present, Shown[]>();
  for (const members of spaces.values()) {
    const { world } = members[0].avatar;
    const show = positionsShownIn(world);
    const shown = members.map((one): Shown => ({ id: one.id, at: show(one) }));
    for (const [viewer, indices] of expectedViews(members, world).entries())
      expected.set(
        members[viewer],
        indices.map((index) => shown[index]),
      );
  }
  return expected;
}

function difference({ id, avatar }: Present, expected: Shown[], ours: Set<string>): string | undefined {
  const name = JSON.stringify;
  const view = avatar.neighbors;
  // A stranger comes first, because it explains every other difference.
  for (const seen of view.keys()) {
    if (!ours.has(seen)) return `${name(id)} sees ${name(seen)}, who has left or is not of this crowd`;
  }
  for (const neighbor of expected) {
    const seen = view.get(neighbor.id);
    if (!seen) return `${name(id)} does not see its neighbor ${name(neighbor.id)}`;
    if (!samePosition(seen, neighbor.at)) {
      return `${name(id)} sees ${name(neighbor.id)} at ${formatPosition(seen)} instead of ${formatPosition(neighbor.at)}`;
    }
  }
  if (view.size === expected.length) return undefined;
  const extra = [...view.keys()].find((seen) => !expected.some((neighbor) => neighbor.id === seen));
  return `${name(id)} sees ${name(extra)}, who is not its neighbor`;
}
