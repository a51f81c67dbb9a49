// What the clients' tapes say, once a measurement is over.
import { globalNeighbors, type Placed } from '@kiwano/geometry';
import { mean } from '../measure.ts';
import type { LiveCrowd } from './live-crowd.ts';

export interface Span {
  fromMs: number;
  toMs: number;
}

/** A second of lingering, and the tick or two of leeway that it has. */
export const LINGER_TICKS = 12;

export const indexOf = (id: string) => Number(id.slice(id.indexOf('-') + 1));

/** From a move's being sent to its arrival, for moves sent in one of `spans` and every `nth` viewer. */
export function latencies({ side, sockets, trails }: LiveCrowd, spans: Span[], nth: number) {
  const samples: { ms: number; viewer: number; mover: number }[] = [];
  for (let viewer = 0; viewer < sockets.length; viewer += nth) {
    for (const { atMs, moved } of side.replay(sockets[viewer])) {
      for (const { id, x, y } of moved) {
        const trail = trails[indexOf(id)] ?? [];
        let at = trail.length - 3;
        while (at >= 0 && (trail[at] > atMs + 0.1 || trail[at + 1] !== x || trail[at + 2] !== y)) at -= 3;
        if (spans.some(({ fromMs, toMs }) => trail[at] >= fromMs && trail[at] < toMs))
          samples.push({ ms: atMs - trail[at], viewer, mover: indexOf(id) });
      }
    }
  }
  return samples;
}

/** The share of the views, of every `nth` viewer, that end as the neighbors of the final positions. */
export function exactAtEnd({ side, sockets }: Pick<LiveCrowd, 'side' | 'sockets'>, avatars: Placed[], nth = 1) {
  const sets = globalNeighbors(avatars, 3);
  const verdicts = [];
  for (let viewer = 0; viewer < sockets.length; viewer += nth) {
    let view = new Map();
    for (const sight of side.replay(sockets[viewer])) view = sight.view;
    const isSeen = ({ id, x, y }: Placed) => view.get(id)?.x === x && view.get(id).y === y;
    verdicts.push(+(view.size === sets[viewer].length && sets[viewer].every((other) => isSeen(avatars[other]))));
  }
  return mean(verdicts);
}

/**
 * The share of exact views at one tick in the middle of each span. Every avatar is in somebody's view, so the tapes
 * give each tick's positions. A view is exact if it has all neighbors, and no others but those of the last ticks.
 */
export function exactAtTicks({ side, sockets, avatars }: LiveCrowd, spans: Span[]) {
  const sights = [...side.replay(sockets[0])];
  const ticks = spans.map(({ fromMs, toMs }) => sights.find(({ atMs }) => atMs > (fromMs + toMs) / 2).tick);
  const worlds = ticks.map(() => Array.from({ length: LINGER_TICKS + 1 }, () => [] as (Placed & { tick: number })[]));
  const views = ticks.map(() => [] as string[][]);
  for (const [viewer, socket] of sockets.entries()) {
    for (const { tick, entered, moved, view } of side.replay(socket)) {
      for (const [sample, sampled] of ticks.entries()) {
        // Everybody moves every five ticks, so older news is of no use.
        if (tick > sampled || tick < sampled - 2 * LINGER_TICKS) continue;
        views[sample][viewer] = [...view.keys()];
        for (const seen of [...entered, ...moved]) {
          for (const world of worlds[sample].slice(0, sampled - tick + 1))
            if (!(world[indexOf(seen.id)]?.tick >= tick)) world[indexOf(seen.id)] = { ...seen, tick };
        }
      }
    }
  }
  return mean(
    worlds.flatMap((lastTicks, sample) => {
      const sets = lastTicks.map((world) =>
        globalNeighbors(
          avatars.map((avatar, index) => world[index] ?? avatar),
          3,
        ),
      );
      return avatars.map((_, viewer) => {
        const seen = new Set(views[sample][viewer]?.map(indexOf));
        const recent = new Set(sets.flatMap((set) => set[viewer]));
        return +(sets[0][viewer].every((other) => seen.has(other)) && [...seen].every((other) => recent.has(other)));
      });
    }),
  );
}
