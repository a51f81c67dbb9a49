import type { Position, Update } from '@kiwano/protocol';
import { poseBetween } from './pose-between.ts';
import { createTrack, type Track } from './track.ts';
import type { Neighbor, Pose, World } from './types.ts';

type Seen = Neighbor<unknown, Position>;

const poseOf = (neighbor: Seen): Pose<Position> => ({
  ...poseBetween(neighbor, neighbor, 0),
  heading: neighbor.heading,
});

/** Keeps a track for each neighbor that it has been asked about, and for no other. */
export class Smoother {
  #tracks: WeakMap<Seen, Track> | undefined;
  /** The local clock less the server's, at the last update. */
  #lagMs = performance.now() - Date.now();

  trackOf(neighbor: Seen, nowMs: number): Track {
    this.#tracks ??= new WeakMap();
    const track = this.#tracks.get(neighbor) ?? createTrack(poseOf(neighbor), nowMs - this.#lagMs, nowMs);
    this.#tracks.set(neighbor, track);
    return track;
  }

  /** `moved` are those whom the update has moved. Unless it is a reset, they are in the order of its `move`. */
  update(
    { time, move, reset }: Update<Position>,
    moved: Seen[],
    { tickHz, hopHz = [tickHz] }: Pick<World, 'tickHz' | 'hopHz'>,
    nowMs: number,
  ): void {
    this.#lagMs = nowMs - time;
    if (!this.#tracks) return;
    for (const [index, neighbor] of moved.entries()) {
      const { time: timeMs = time, jump } = (!reset && move?.[index]) || {};
      const periodMs = 1000 / hopHz[Math.min(neighbor.hop ?? 1, hopHz.length) - 1];
      this.#tracks.get(neighbor)?.add({ timeMs, pose: poseOf(neighbor), jump }, periodMs, nowMs);
    }
  }
}
