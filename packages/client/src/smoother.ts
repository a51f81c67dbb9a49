import type { Neighbor, Pose, World } from './types.ts';

/** A longer silence means that the avatar stood still, and says nothing of how often it moves. */
const LONGEST_STRIDE_MS = 600;

interface Glide {
  from: Pose;
  to: Pose;
  startMs: number;
  durationMs: number;
}

const poseOf = ({ x, y, z }: Pose): Pose => (z === undefined ? { x, y } : { x, y, z });

function poseAt({ from, to, startMs, durationMs }: Glide, nowMs: number): Pose {
  const share = Math.max(0, (nowMs - startMs) / durationMs);
  if (share >= 1) return poseOf(to);
  const between = (start: number, end: number): number => start + (end - start) * share;
  const z = to.z === undefined ? undefined : between(from.z ?? to.z, to.z);
  return poseOf({ x: between(from.x, to.x), y: between(from.y, to.y), z });
}

/**
 * Glides each neighbor to its latest position in the time that the next is expected to take, so it never
 * overshoots. It follows only the neighbors that it has been asked about.
 */
export class Smoother {
  readonly #glides = new WeakMap<Neighbor, Glide>();

  at(neighbor: Neighbor, nowMs: number): Pose {
    const glide = this.#glides.get(neighbor);
    if (glide) return poseAt(glide, nowMs);
    const pose = poseOf(neighbor);
    this.#glides.set(neighbor, { from: pose, to: pose, startMs: -Infinity, durationMs: 1 });
    return poseOf(pose);
  }

  moved(neighbor: Neighbor, { tickHz, hopHz = [tickHz] }: World, nowMs: number): void {
    const glide = this.#glides.get(neighbor);
    if (!glide || (glide.to.x === neighbor.x && glide.to.y === neighbor.y && glide.to.z === neighbor.z)) return;
    const periodMs = 1000 / hopHz[Math.min(neighbor.hop ?? 1, hopHz.length) - 1];
    const gapMs = nowMs - glide.startMs;
    const durationMs = gapMs <= LONGEST_STRIDE_MS ? Math.max(gapMs, periodMs) : periodMs;
    this.#glides.set(neighbor, { from: poseAt(glide, nowMs), to: poseOf(neighbor), startMs: nowMs, durationMs });
  }
}
