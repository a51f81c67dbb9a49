import type { Position } from '@kiwano/protocol';
import type { LatLng, Point, Pose } from './types.ts';

const RADIANS = Math.PI / 180;

function vectorOf({ lat, lng }: LatLng): number[] {
  const across = Math.cos(lat * RADIANS);
  return [across * Math.cos(lng * RADIANS), across * Math.sin(lng * RADIANS), Math.sin(lat * RADIANS)];
}

/** A new pose, this share of the way. It has a heading only with `fullTurn`, and then turns the short way. */
export function poseBetween(
  from: Pose<Position>,
  to: Pose<Position>,
  share: number,
  fullTurn?: number,
): Pose<Position> {
  const between = (start: number, end: number): number => start + (end - start) * share;
  let pose: Pose<Position>;
  if ('x' in to) pose = { x: between((from as Point).x, to.x), y: between((from as Point).y, to.y) };
  else if (from === to) pose = { lat: to.lat, lng: to.lng };
  else {
    // Vectors know of no seam, at 180 degrees or at a pole.
    const end = vectorOf(to);
    const [a, b, c] = vectorOf(from as LatLng).map((start, axis) => between(start, end[axis]));
    pose = { lat: Math.atan2(c, Math.hypot(a, b)) / RADIANS, lng: Math.atan2(b, a) / RADIANS };
  }
  if (to.z !== undefined) pose.z = between(from.z ?? to.z, to.z);
  if (fullTurn && to.heading !== undefined) {
    const start = from.heading ?? to.heading;
    pose.heading = between(start, to.heading - fullTurn * Math.round((to.heading - start) / fullTurn));
  }
  return pose;
}
