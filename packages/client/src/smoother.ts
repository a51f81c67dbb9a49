import type { Position } from '@kiwano/protocol';
import type { LatLng, Neighbor, Point, Pose, World } from './types.ts';
import { samePlace } from './view.ts';

/** A longer silence means that the avatar stood still, and says nothing of how often it moves. */
const LONGEST_STRIDE_MS = 600;

interface Glide {
  from: Pose<Position>;
  to: Pose<Position>;
  startMs: number;
  durationMs: number;
}

const RADIANS = Math.PI / 180;

const withZ = (position: Position, z: number | undefined): Pose<Position> =>
  z === undefined ? position : { ...position, z };

const poseOf = (pose: Pose<Position>): Pose<Position> =>
  withZ('x' in pose ? { x: pose.x, y: pose.y } : { lat: pose.lat, lng: pose.lng }, pose.z);

function vectorOf({ lat, lng }: LatLng): number[] {
  const across = Math.cos(lat * RADIANS);
  return [across * Math.cos(lng * RADIANS), across * Math.sin(lng * RADIANS), Math.sin(lat * RADIANS)];
}

function poseAt({ from, to, startMs, durationMs }: Glide, nowMs: number): Pose<Position> {
  const share = Math.max(0, (nowMs - startMs) / durationMs);
  if (share >= 1) return poseOf(to);
  const between = (start: number, end: number): number => start + (end - start) * share;
  const z = to.z === undefined ? undefined : between(from.z ?? to.z, to.z);
  if ('x' in to) return withZ({ x: between((from as Point).x, to.x), y: between((from as Point).y, to.y) }, z);
  // Vectors know of no seam, at 180 degrees or at a pole.
  const end = vectorOf(to);
  const [a, b, c] = vectorOf(from as LatLng).map((start, axis) => between(start, end[axis]));
  return withZ({ lat: Math.atan2(c, Math.hypot(a, b)) / RADIANS, lng: Math.atan2(b, a) / RADIANS }, z);
}

/**
 * Glides each neighbor to its latest position in the time that the next is expected to take, so it never
 * overshoots. It follows only the neighbors that it has been asked about.
 */
export class Smoother {
  readonly #glides = new WeakMap<Neighbor<unknown, Position>, Glide>();

  at(neighbor: Neighbor<unknown, Position>, nowMs: number): Pose<Position> {
    const glide = this.#glides.get(neighbor);
    if (glide) return poseAt(glide, nowMs);
    const pose = poseOf(neighbor);
    this.#glides.set(neighbor, { from: pose, to: pose, startMs: -Infinity, durationMs: 1 });
    return poseOf(pose);
  }

  moved(
    neighbor: Neighbor<unknown, Position>,
    { tickHz, hopHz = [tickHz] }: Pick<World, 'tickHz' | 'hopHz'>,
    nowMs: number,
  ): void {
    const glide = this.#glides.get(neighbor);
    if (!glide || samePlace(glide.to, neighbor)) return;
    const periodMs = 1000 / hopHz[Math.min(neighbor.hop ?? 1, hopHz.length) - 1];
    const gapMs = nowMs - glide.startMs;
    const durationMs = gapMs <= LONGEST_STRIDE_MS ? Math.max(gapMs, periodMs) : periodMs;
    this.#glides.set(neighbor, { from: poseAt(glide, nowMs), to: poseOf(neighbor), startMs: nowMs, durationMs });
  }
}
