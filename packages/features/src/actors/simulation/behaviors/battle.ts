import type { Actor, ActorState, Behavior, Stage } from '../behavior.ts';

/** `kind` is the army, 0 or 1, until a soldier has fallen. */
const FALLEN = 2;
const NAMES = ['red', 'blue', 'fallen'];

/** Three by three, with the leader in the middle. */
const [PLATOON, LEADER] = [9, 4];
const PLATOON_GAP = 4;
const NO_MANS_LAND = 12;

/** In units a step. */
const PACE = 0.15;
const [ARM, ELBOW] = [1.3, 0.8];

const filesOf = (count: number): number => Math.ceil(Math.sqrt(count / PLATOON));
const placeOf = (id: number): [number, number] => [(id % 3) - 1, (Math.floor(id / 3) % 3) - 1];

function spawn(id: number, { count, random }: Stage): ActorState {
  const platoon = Math.floor(id / PLATOON);
  const [kind, number, files] = [platoon % 2, platoon >> 1, filesOf(count)];
  const [dx, dy] = placeOf(id);
  const depth = NO_MANS_LAND / 2 + PLATOON_GAP * Math.floor(number / files);
  const x = (kind === 0 ? -depth : depth) + dx + 0.2 * random();
  return { x, y: PLATOON_GAP * ((number % files) - files / 2) + dy + 0.2 * random(), kind, health: 10 };
}

function step(me: Actor, near: readonly Actor[], { side, players, random }: Stage): ActorState {
  if (me.kind === FALLEN) return me;
  const leaderId = me.id - (me.id % PLATOON) + LEADER;
  let leader: Actor | undefined;
  let enemy: Actor | undefined;
  let enemyGap = Infinity;
  let pushX = 0;
  let pushY = 0;
  for (const other of near) {
    if (other.kind === FALLEN) continue;
    const dx = me.x - other.x;
    const dy = me.y - other.y;
    const gap = Math.sqrt(dx * dx + dy * dy) + 1e-9;
    if (other.id === leaderId) leader = other;
    if (gap < ELBOW) {
      pushX += (dx * (ELBOW - gap)) / gap;
      pushY += (dy * (ELBOW - gap)) / gap;
    }
    if (other.kind === me.kind) continue;
    if (gap < ARM) me.health -= 0.2 * random();
    if (gap < enemyGap) [enemy, enemyGap] = [other, gap];
  }
  if (me.health <= 0) return { ...me, kind: FALLEN, health: 0 };
  for (const player of players) {
    const gap = Math.sqrt((me.x - player.x) ** 2 + (me.y - player.y) ** 2) + 1e-9;
    if (gap < 2 * ELBOW) [pushX, pushY] = [pushX + (me.x - player.x) / gap, pushY + (me.y - player.y) / gap];
  }

  // A soldier goes for the nearest enemy, or else keeps its place by its leader, or else marches on the middle.
  let toX = -me.x;
  let toY = -me.y / 2;
  let pace = toX * toX + me.y * me.y > (side / 12) ** 2 || (me.kind === 0) === me.x < 0 ? PACE : 0;
  if (enemy) [toX, toY, pace] = [enemy.x - me.x, enemy.y - me.y, enemyGap > 1 ? PACE : 0];
  else if (leader) {
    const [dx, dy] = placeOf(me.id);
    [toX, toY, pace] = [leader.x + dx - me.x, leader.y + dy - me.y, 1.5 * PACE];
  }
  const share = Math.min(1, pace / (Math.sqrt(toX * toX + toY * toY) + 1e-9));
  me.x += toX * share + pushX / 2;
  me.y += toY * share + pushY / 2;
  return me;
}

/** Two armies of platoons, which follow their leaders, march on each other and fight. */
export const battle: Behavior = {
  fields: ['kind', 'health'],
  sight: 3,
  side: (count: number): number => 1.2 * PLATOON_GAP * filesOf(count) + 2 * NO_MANS_LAND,
  spawn,
  step,
  show: ({ kind }: Actor): unknown => ({ soldier: NAMES[kind] }),
};
