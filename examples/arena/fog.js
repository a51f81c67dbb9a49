// Team fog: the other team's clients are told of a player only while one of that team has the player in sight.
import { setTimeout as sleep } from 'node:timers/promises';
import { watch } from 'kiwano/client';
import { arena } from './page/maps.js';
import { inSight } from './page/physics.js';
import { ignore } from './rules/errors.js';

const CHECK_MS = 50;
/** So that a player at a corner does not flicker. */
const STAYS_SPOTTED_MS = 700;

export async function keepFog({ url, apiKey, api }) {
  // A camera with the API key sees hidden avatars too.
  const camera = await watch(url, { token: apiKey, area: { minX: 0, minY: 0, maxX: arena.width, maxY: arena.height } });
  const [spottedAt, shown] = [new WeakMap(), new WeakMap()];

  async function check(player, _, players) {
    const { team } = player.trusted;
    if (players.some((other) => other.trusted.team !== team && inSight(arena, other, player)))
      spottedAt.set(player, Date.now());
    const spotted = Date.now() - (spottedAt.get(player) ?? 0) < STAYS_SPOTTED_MS;
    if (shown.get(player) === spotted) return;
    await api.patchAvatar({ id: player.id, visibleTo: spotted ? null : [team, 'monsters'] }).catch(ignore('not_found'));
    shown.set(player, spotted);
  }

  for (; ; await sleep(CHECK_MS)) {
    const players = [...camera.avatars.values()].filter(({ trusted }) => trusted && trusted.team !== 'monsters');
    await Promise.all(players.map(check)).catch((error) => console.error(error.message));
  }
}
