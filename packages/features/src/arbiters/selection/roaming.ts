import type { Geometry, Point } from '@kiwano/geometry';
import type { Candidate } from './field.ts';
import { centerOf, mapAround } from './map.ts';
import { patchesOf } from './patches.ts';

/** A patch that uses more of its capacity than this calls for help. */
const STRAINED = 0.7;

/** Of one replica, the loudest. */
export const MAX_CALLS = 64;

/** A server stays this long after the last call, since its own help is what silences a hotspot. */
const LINGER_MS = 10_000;

export interface CallForHelp extends Point {
  /** The duties by which it is over the strain. */
  weight: number;
  space?: string;
}

/** From strained patches, and from `refusals`, the places where a request has just found nobody. */
export function callsForHelp(candidates: Candidate[], refusals: Point[], geometry?: Geometry): CallForHelp[] {
  const demands = [...candidates, ...refusals.map(({ x, y }) => ({ x, y, capacity: 0, used: 1 }))];
  const map = mapAround(centerOf(demands, geometry), geometry);
  const calls = patchesOf(demands.map((demand) => ({ ...map.toMap(demand), demand }))).flatMap(({ members }) => {
    const weight = members.reduce((sum, { demand }) => sum + demand.used - STRAINED * demand.capacity, 0);
    const busy = weight > 0 ? members.flatMap(({ demand }) => (demand.used > 0 ? demand : [])) : [];
    return weight > 0 ? { ...centerOf(busy, geometry), weight } : [];
  });
  return calls.sort((a, b) => b.weight - a.weight).slice(0, MAX_CALLS);
}

/** Where a roaming server stands: it follows the summed pull of the calls, and goes home when there are none. */
export class Roamer implements Point {
  x: number;
  y: number;
  home: Point;
  readonly #geometry: Geometry | undefined;
  #queriedAtMs = -Infinity;

  constructor(home: Point, geometry?: Geometry) {
    ({ x: this.x, y: this.y } = home);
    this.home = home;
    this.#geometry = geometry;
  }

  /** Goes at most `stride` hundredths of a unit or meter. Returns whether it has moved. */
  step(calls: readonly CallForHelp[], stride: number, nowMs: number): boolean {
    if (calls.length > 0) this.#queriedAtMs = nowMs;
    else if (nowMs - this.#queriedAtMs < LINGER_MS) return false;
    const map = mapAround({ x: this.x, y: this.y }, this.#geometry);
    let [x, y, total] = [0, 0, 0];
    for (const call of calls.length > 0 ? calls : [{ ...this.home, weight: 1 }]) {
      const to = map.toMap(call);
      // A pull falls with the square of the distance. Softened by a stride, no single call can trap a server.
      const share = call.weight / (to.x ** 2 + to.y ** 2 + stride ** 2) ** 1.5;
      [x, y, total] = [x + share * to.x, y + share * to.y, total + share];
    }
    // Over the total, the pull leads to where the calls would balance, so a step never overshoots.
    const scale = Math.min(1 / total, stride / Math.hypot(x, y));
    const next = map.fromMap({ x: x * scale, y: y * scale });
    const moved = Math.round(next.x) !== this.x || Math.round(next.y) !== this.y;
    [this.x, this.y] = [Math.round(next.x), Math.round(next.y)];
    return moved;
  }
}
