// The floor plans and the limits, for both the page and the rules. Lengths are in meters.
export const LOBBY = 'floor-1';
export const WALKING_SPEED = 4;
export const MAX_CHAT_LENGTH = 300;
/** Each call is one more stream to encode and upload. */
export const MAX_CALLS = 6;
export const MAX_STAGE_CALLS = 24;

const BODY_RADIUS = 0.5;
const table = (x, y, radius = 1) => ({ x, y, radius });
const PLANS = new Map([
  [
    LOBBY,
    {
      title: 'Lobby',
      width: 26,
      height: 15,
      colors: ['#ecdcc3', '#8fc1b5'],
      tables: [table(5, 4.6), table(21, 4.6), table(13, 5.6, 1.3), table(5.5, 11), table(20.5, 11)],
    },
  ],
  [
    'floor-2',
    {
      title: 'Lounge',
      width: 26,
      height: 15,
      colors: ['#d9e2e6', '#e9b199'],
      tables: [table(4.5, 7.5, 1.3), table(10, 4.5), table(16, 7.5), table(21.5, 4.5), table(21.5, 11)],
    },
  ],
  [
    'hall',
    {
      title: 'Main hall',
      width: 26,
      height: 15,
      colors: ['#d8d2e8', '#b3a8d6'],
      tables: [],
      stage: { left: 7, right: 19, bottom: 4 },
    },
  ],
]);
const ROOM = { width: 11, height: 9, colors: ['#e8d2b8', '#9db4dc'], tables: [table(5.5, 4.2, 1.2)] };

export const roomOf = (id) => `room-${id}`;
export const ownerOf = (space) => /^room-(.+)$/.exec(space)?.[1];
export const planOf = (space) => (ownerOf(space) ? { ...ROOM, title: `${ownerOf(space)}’s room` } : PLANS.get(space));
export const friendGroup = (one, other) => [one, other].sort().join('+');
export const distance = (a, b) => Math.hypot(a.x - b.x, a.y - b.y);
export const clamp = (value, least, most) => Math.min(most, Math.max(least, value));

export function arrivalIn(space) {
  const { width, height } = planOf(space);
  return { space, x: width / 2 + 3 * Math.random() - 1.5, y: height - 1.4 - Math.random() };
}

export function isOnStage(space, { x, y }) {
  const stage = planOf(space)?.stage;
  return Boolean(stage) && x > stage.left && x < stage.right && y < stage.bottom;
}

/** Pushes a point out of the walls and the tables, and a guest off the stage's end of the hall. */
export function nearestAllowed(space, point, role) {
  const { width, height, tables, stage } = planOf(space);
  const top = stage && role === 'guest' ? stage.bottom : 0;
  const x = clamp(point.x, BODY_RADIUS, width - BODY_RADIUS);
  const y = clamp(point.y, top + BODY_RADIUS, height - BODY_RADIUS);
  const hit = tables.find((each) => distance(each, { x, y }) < each.radius + BODY_RADIUS);
  if (!hit) return { x, y };
  const [angle, radius] = [Math.atan2(y - hit.y, x - hit.x), hit.radius + BODY_RADIUS];
  return { x: hit.x + radius * Math.cos(angle), y: hit.y + radius * Math.sin(angle) };
}

/** The margin allows for the rounding of positions. */
export const canStand = (space, point, role) => distance(nearestAllowed(space, point, role), point) < 0.05;
