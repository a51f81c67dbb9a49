// One visit of a player: predicts the walk, sends shots, and picks up loot.
import { addEffect } from './effects.js';
import { flash, tell } from './hud.js';
import { predict } from './kiwano.js';
import { mapOf } from './maps.js';
import { angleTo, distance, nearestInSight, REACH, RELOAD_MS, step, trace } from './physics.js';

/** After a slow frame, the server takes this much of missed inputs at once. */
const CATCH_UP_MS = 250;
const TAKE_EVERY_MS = 300;

export function play(me) {
  const prediction = predict(me, (from, keys) => step(mapOf(me.space), from, keys));
  const before = new WeakMap();
  let [inputDueMs, shotDueMs, takeDueMs] = [undefined, 0, 0];

  /** The neighbors as this frame draws them, each with the server's time of that picture. */
  const others = () =>
    [...me.neighbors.values()]
      .filter(({ trusted }) => trusted)
      .map((neighbor) => ({
        ...neighbor.trusted,
        ...me.smoothed(neighbor, { fullTurn: 2 * Math.PI }),
        seenAt: me.smoothedTime(neighbor),
      }));
  const showRefusal = (error) => error.code === 'refused' && tell(error.message);

  me.on('enter', (other) => before.set(other, other.trusted));
  me.on('trusted', (other) => {
    const [{ hp, shot, team }, old = other.trusted] = [other.trusted, before.get(other)];
    if (shot?.at !== old.shot?.at) addEffect({ from: me.smoothed(other), to: shot, team });
    if (hp < old.hp) addEffect({ to: me.smoothed(other), text: `−${old.hp - hp}` });
    before.set(other, other.trusted);
  });
  me.on('announcement', ({ data: { by, hp } }) => {
    if (!by) return;
    tell(hp > 0 ? `${by} hit you` : `${by} defeated you. You are back at your base`);
    flash();
  });

  const player = {
    me,
    prediction,
    others,
    facing: 0,

    /** Sends inputs at the world's rate, whatever the screen's rate is. The first goes out at once. */
    walk(keys, nowMs) {
      if (!keys.dx && !keys.dy) {
        inputDueMs = undefined;
        return;
      }
      if (nowMs > shotDueMs) player.facing = Math.atan2(keys.dy, keys.dx);
      const periodMs = 1000 / me.world.inputsPerSecond;
      // Half a period early, so that a frame's jitter does not make one frame take two steps and the next none.
      inputDueMs = Math.max(inputDueMs ?? nowMs - periodMs / 2, nowMs - CATCH_UP_MS);
      for (; inputDueMs <= nowMs; inputDueMs += periodMs) prediction.input(keys);
    },

    /** Shoots toward a point, or else at the nearest enemy. `seen` is the picture at which the player has aimed. */
    shoot(point, seen) {
      if (performance.now() < shotDueMs) return;
      shotDueMs = performance.now() + RELOAD_MS;
      const [map, from, { team }] = [mapOf(me.space), prediction.position, me.trusted];
      const enemies = seen.filter((other) => other.team !== team);
      const aim = point ?? nearestInSight(map, from, enemies);
      if (aim) player.facing = angleTo(from, aim);
      const { target, end } = trace(map, from, player.facing, enemies);
      addEffect({ from, to: end, team });
      me.call('shoot', { angle: player.facing, seenAt: target?.seenAt ?? me.serverTime() }).then(
        (hit) => hit?.hp === 0 && tell(`${hit.name} is defeated`),
        showRefusal,
      );
    },

    takeLoot(nowMs) {
      const near = (object) => object.state?.loot && distance(prediction.position, object) < REACH * 0.7;
      const loot = nowMs > takeDueMs && [...me.objects.values()].find(near);
      if (!loot) return;
      takeDueMs = nowMs + TAKE_EVERY_MS;
      me.call('take', loot.id).then(tell, () => {});
    },

    atPortal: () => distance(prediction.position, mapOf(me.space).portal) <= REACH,
    enterPortal: () => me.call('enterPortal').catch(showRefusal),
  };
  return player;
}
