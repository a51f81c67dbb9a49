import type { Geometry } from '@kiwano/geometry';
import { MOVE_INTERVAL_MS, seededRandom } from '@kiwano/loadgen/models';
import { encodeJson } from '@kiwano/protocol';
import { type LayoutName, layOut } from '../support/layouts.ts';
import type { Lockstep } from '../support/lockstep.ts';
import { TICK_MS, Walkers } from './measure.ts';

export const AWKWARD = 5000;

export type Movers = Pick<Walkers, 'at' | 'step'> & {
  geometry?: Geometry;
  performers?: number;
  nearCount?: number;
  exactShare?(lockstep: Lockstep): number;
};

export const action = (count: number) => new Walkers(count, MOVE_INTERVAL_MS.action);

/**
 * The game crowd of `bench peer`: a move with a heading in each tick, and a state of 100 bytes that changes every 5 s.
 * Its clients ask for times, as the SDK does.
 */
export function game(count: number, differences = true): Movers {
  const walkers = new Walkers(count, TICK_MS);
  const stateAfter = (moves: number) => encodeJson(String(moves).padEnd(100 - '""'.length, '.'));
  let moves = 0;
  return {
    at: (index) => ({ ...walkers.at(index), state: stateAfter(0), timed: true, differences }),
    step(lockstep: Lockstep) {
      moves++;
      walkers.step({
        move(index, x, y) {
          const from = lockstep.avatars[index];
          lockstep.move(index, x, y, Math.round(1000 * Math.atan2(y - from.y, x - from.x)) / 1000);
          if ((moves + index) % (5000 / TICK_MS) === 0) lockstep.setState(index, stateAfter(moves));
        },
      });
    },
  };
}

export function still(count: number): Movers {
  const walkers = action(count);
  return { at: (index) => walkers.at(index), step() {} };
}

/** A crowd that stays awkward while a fifth of it moves each tick, as in the action crowd: neighbors in it trade places. */
export function awkward(layout: LayoutName, count = AWKWARD): Movers {
  const random = seededRandom(1);
  const spots = layOut(layout, count, random);
  const holders = spots.map((_, index) => index);
  let ticks = 0;
  return {
    at: (index) => spots[index],
    step(lockstep) {
      for (let spot = 1 + 2 * (ticks++ % 5); spot + 1 < count; spot += 10) {
        [holders[spot], holders[spot + 1]] = [holders[spot + 1], holders[spot]];
        // On one spot, trading places would be no move, so there they step off it and back.
        const aside = layout === 'spot' && ticks % 10 < 5 ? 1 : 0;
        for (const at of [spot, spot + 1]) lockstep.move(holders[at], spots[at].x + aside, spots[at].y);
      }
    },
  };
}

/** The action crowd with a meter for a unit, at 60° north, where a step is 1.112 cm high and half as wide. */
export function onSphere(count: number): Movers {
  const walkers = action(count);
  const place = (x: number, y: number) => ({ x: Math.round(25e7 + x / 0.556), y: Math.round(60e7 + y / 1.112) });
  return {
    geometry: 'sphere',
    at(index) {
      const { id, x, y } = walkers.at(index);
      return { id, ...place(x, y) };
    },
    step: (lockstep) =>
      walkers.step({
        move(index, x, y) {
          const to = place(x, y);
          lockstep.move(index, to.x, to.y);
        },
      }),
  };
}

/** The action crowd, and after it performers who walk and report as the others do. */
export function withPerformers(count: number, performers: number): Movers {
  const [crowd, troupe] = [action(count), action(performers)];
  return {
    performers,
    at: (index) =>
      index < count ? crowd.at(index) : { ...troupe.at(index - count), id: `star-${index}`, featured: true },
    step(lockstep) {
      crowd.step(lockstep);
      troupe.step({ move: (index, x, y) => lockstep.move(count + index, x, y) });
    },
  };
}
