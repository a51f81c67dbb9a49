import type { Actor, ActorState, Behavior, Stage } from '../behavior.ts';

/** In units a step. */
const SPEED = 0.4;
const [ALIGNMENT, COHESION, SEPARATION, FEAR, HOMING] = [0.2, 0.01, 0.08, 0.4, 0.02];

function step(me: Actor, near: readonly Actor[], { side, players }: Stage): ActorState {
  let { vx, vy } = me;
  const shun = ({ x, y }: { x: number; y: number }, force: number): void => {
    const squared = (me.x - x) ** 2 + (me.y - y) ** 2 + 0.01;
    vx += (force * (me.x - x)) / squared;
    vy += (force * (me.y - y)) / squared;
  };
  for (const other of near) {
    shun(other, SEPARATION / 2);
    if (other.flock !== me.flock) continue;
    vx += (ALIGNMENT * other.vx + COHESION * (other.x - me.x)) / near.length;
    vy += (ALIGNMENT * other.vy + COHESION * (other.y - me.y)) / near.length;
  }
  for (const player of players) shun(player, FEAR);
  if (Math.abs(me.x) > 0.4 * side) vx -= HOMING * Math.sign(me.x);
  if (Math.abs(me.y) > 0.4 * side) vy -= HOMING * Math.sign(me.y);
  const scale = SPEED / (Math.sqrt(vx * vx + vy * vy) + 1e-9);
  return { x: me.x + vx * scale, y: me.y + vy * scale, flock: me.flock, vx: vx * scale, vy: vy * scale };
}

/** Two kinds of birds. Each flies with its own, keeps its distance from all, and flees from players. */
export const boids: Behavior = {
  fields: ['flock', 'vx', 'vy'],
  sight: 4,
  side: (count: number): number => 3 * Math.sqrt(count) + 20,
  spawn(id: number, { side, random }: Stage): ActorState {
    const draw = (): number => 0.8 * (random() - 0.5);
    return { x: side * draw(), y: side * draw(), flock: id % 2, vx: draw(), vy: draw() };
  },
  step,
  show: ({ flock }: Actor): unknown => ({ flock }),
};
