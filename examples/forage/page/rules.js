// The whole game, for people and bots alike. Food and health are objects, so of two who act at once, one counts.
export const FIELD = 40;
export const REACH = 2;
const FULL_HEALTH = 10;

/** A player who has gone without a word leaves nothing behind. */
const ttlMs = 10 * 60_000;

export const gap = (a, b) => Math.hypot(a.x - b.x, a.y - b.y);
export const nearest = (things, at) => [...things].sort((a, b) => gap(a, at) - gap(b, at))[0];
export const foodIn = (objects) => [...objects.values()].filter(({ state }) => state?.food);
export const healthOf = (objects, id) => objects.get(`health ${id}`);

/** Losing a race is no failure. */
const won = (write) =>
  write.then(
    () => true,
    (error) => (error.code === 'conflict' ? false : Promise.reject(error)),
  );

/** The field is so small that its middle is in everybody's range. */
const setPoints = (avatar, id, old, points) =>
  won(avatar.putObject({ id: `health ${id}`, x: 0, y: 0, state: { points }, version: old?.version, ttlMs }));

/** Also brings a beaten player back. */
export const revive = (avatar, objects) => setPoints(avatar, avatar.id, healthOf(objects, avatar.id), FULL_HEALTH);

/** Reads, changes and writes, and again if somebody else was first. An answer comes after the news of that. */
async function addPoints(avatar, objects, id, points) {
  for (let tries = 0; tries < 5; tries++) {
    const health = healthOf(objects, id);
    if (!(health?.state.points > 0)) return false;
    if (await setPoints(avatar, id, health, Math.max(0, health.state.points + points))) return true;
  }
  return false;
}

export async function eat(avatar, objects, food) {
  return (await won(avatar.deleteObject(food))) && addPoints(avatar, objects, avatar.id, 1);
}

export const attack = (avatar, objects, victim) => addPoints(avatar, objects, victim.id, -3);

export function stepToward(at, goal, length) {
  const share = Math.min(1, length / gap(at, goal));
  return { x: at.x + (goal.x - at.x) * share, y: at.y + (goal.y - at.y) * share };
}

export const anywhere = () => ({ x: (Math.random() - 0.5) * FIELD, y: (Math.random() - 0.5) * FIELD });
