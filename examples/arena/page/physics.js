// Walking, sight and shots. The page predicts with the same functions with which the rules decide.

export const RADIUS = 0.4;
/** Per input. The world takes 60 inputs per second. */
export const STRIDE = 0.08;
export const SIGHT = 8;
export const REACH = 1.2;
export const RELOAD_MS = 400;
export const FULL_HP = 100;
export const MONSTER_HP = 50;

export const distance = (a, b) => Math.hypot(b.x - a.x, b.y - a.y);
export const angleTo = (a, b) => Math.atan2(b.y - a.y, b.x - a.x);
export const ahead = ({ x, y }, angle, length) => ({
  x: x + length * Math.cos(angle),
  y: y + length * Math.sin(angle),
});

const SIDES = [-RADIUS, RADIUS];
const fits = (map, x, y) => SIDES.every((dx) => SIDES.every((dy) => !map.isWall(x + dx, y + dy)));

/** Where one input takes an avatar. Each axis moves by itself, so that the avatar slides along a wall. */
export function step(map, { x, y }, { dx, dy }) {
  const scale = STRIDE / Math.max(1, Math.hypot(dx, dy));
  // Kiwano keeps hundredths, so the position that is checked must be rounded too.
  const [toX, toY] = [x + dx * scale, y + dy * scale].map((value) => Math.round(value * 100) / 100);
  const nextX = fits(map, toX, y) ? toX : x;
  return { x: nextX, y: fits(map, nextX, toY) ? toY : y, heading: Math.round(Math.atan2(dy, dx) * 100) / 100 };
}

/** How far a ray gets before a wall or the end of sight. It goes from one tile's edge to the next. */
export function rayLength(map, from, angle) {
  const toEdge = (at, speed) => (speed > 0 ? Math.floor(at) + 1 - at : at - Math.floor(at)) / (Math.abs(speed) || 1e-9);
  for (let length = 0; length < SIGHT; ) {
    const { x, y } = ahead(from, angle, length);
    if (map.isWall(x, y)) return length;
    length += Math.min(toEdge(x, Math.cos(angle)), toEdge(y, Math.sin(angle))) + 0.001;
  }
  return SIGHT;
}

export const inSight = (map, from, to) => distance(from, to) <= rayLength(map, from, angleTo(from, to));

export function nearestInSight(map, from, others) {
  return others.filter((other) => inSight(map, from, other)).sort((a, b) => distance(from, a) - distance(from, b))[0];
}

/** The first of `others` that a shot hits, if any, and the point at which the shot ends. */
export function trace(map, from, angle, others) {
  const along = (other) => distance(from, other) * Math.cos(angleTo(from, other) - angle);
  const free = rayLength(map, from, angle);
  const [target] = others
    .filter((other) => along(other) > 0 && along(other) <= free)
    .filter((other) => distance(other, ahead(from, angle, along(other))) <= RADIUS)
    .sort((a, b) => along(a) - along(b));
  return { target, end: ahead(from, angle, target ? along(target) : free) };
}
