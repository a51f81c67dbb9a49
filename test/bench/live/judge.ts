// What the clients' tapes say, once a measurement is over.
import { globalNeighbors, type Placed } from '@kiwano/geometry';
import { mean, median, sum, TICK_MS } from '../measure.ts';
import type { LiveCrowd } from './live-crowd.ts';

export interface Span {
  fromMs: number;
  toMs: number;
}

/** A second of lingering, and the tick or two of leeway that it has. */
export const LINGER_TICKS = 12;

export const indexOf = (id: string) => Number(id.slice(id.indexOf('-') + 1));

/**
 * From a move's being sent to its arrival, for moves sent in one of `spans` and every `nth` viewer who saw the mover.
 * A move that never `showed` arrives with the next one that does, and takes for ever if there is none.
 */
export function latencies({ side, sockets, trails }: LiveCrowd, spans: Span[], nth: number) {
  const samples: { ms: number; viewer: number; mover: number; showed: boolean }[] = [];
  for (let viewer = 0; viewer < sockets.length; viewer += nth) {
    /** For each avatar in the view, the place in its trail that the viewer has been shown. */
    const shown = new Map<string, number>();
    const arrive = (id: string, last: number, atMs: number) => {
      const mover = indexOf(id);
      const trail = trails[mover];
      for (let at = shown.get(id) + 3; at <= last; at += 3) {
        const stands = trail[at + 1] === trail[at - 2] && trail[at + 2] === trail[at - 1];
        if (!stands && spans.some(({ fromMs, toMs }) => trail[at] >= fromMs && trail[at] < toMs))
          samples.push({ ms: atMs - trail[at], viewer, mover, showed: at === last && atMs < Infinity });
      }
      shown.set(id, last);
    };
    for (const { atMs, entered, moved, view } of side.replay(sockets[viewer])) {
      for (const { id, x, y } of [...entered, ...moved]) {
        const trail = trails[indexOf(id)];
        if (!trail) continue;
        const isSeen = (at: number) => trail[at + 1] === x && trail[at + 2] === y;
        let at = Math.max(0, shown.get(id) ?? 0);
        while (at < trail.length && !isSeen(at)) at += 3;
        // Whoever is not on its trail yet stands where it joined.
        const place = trail[at] <= atMs + 0.1 ? at : (shown.get(id) ?? -3);
        if (shown.has(id)) arrive(id, place, atMs);
        else shown.set(id, place);
      }
      for (const id of shown.keys()) if (!view.has(id)) shown.delete(id);
    }
    for (const id of shown.keys()) arrive(id, trails[indexOf(id)].length - 3, Infinity);
  }
  return samples;
}

/** The share of the ticks in `spans` that brought the median viewer no write of their own. Somebody moves in each. */
export function skippedTicks({ sockets }: LiveCrowd, spans: Span[], nth: number) {
  const isInSpan = ({ atMs }) => spans.some(({ fromMs, toMs }) => atMs >= fromMs && atMs < toMs);
  const writes = sockets
    .filter((_, viewer) => viewer % nth === 0)
    .map((socket) => [...socket.messages()].filter(isInSpan).length);
  return Math.max(0, 1 - (median(writes) * TICK_MS) / sum(spans.map(({ fromMs, toMs }) => toMs - fromMs)));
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
