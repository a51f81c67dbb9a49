import { randomUUID } from 'node:crypto';
import { Refusal, validated } from 'kiwano/server';
import { z } from 'zod';
import { distance, FULL_HP, REACH } from '../page/physics.js';
import { ignore } from './errors.js';

const [GOLD, HEALING] = [10, 50];
const DROP_LASTS_MS = 30_000;

export function dropLoot(world, { space, x, y }, loot) {
  return world.putObject({ id: randomUUID(), version: 0, space, x, y, state: { loot }, ttlMs: DROP_LASTS_MS });
}

export const take = validated(z.string().min(1).max(64), async (avatar, id, world) => {
  const { space, x, y } = avatar;
  const object = await world.getObject({ id, space }).catch(ignore('not_found'));
  if (!object?.state.loot || distance({ x, y }, object) > REACH) throw new Refusal('There is nothing to take');
  // Of all who delete one version, one succeeds.
  const deleted = await world.deleteObject({ id, space, version: object.version }).catch(ignore('conflict'));
  if (!deleted) throw new Refusal('Somebody else was quicker');

  if (object.state.loot === 'gold') {
    avatar.update({ private: { ...avatar.private, gold: avatar.private.gold + GOLD } });
    return `You found ${GOLD} gold`;
  }
  avatar.update({ trusted: { ...avatar.trusted, hp: Math.min(FULL_HP, avatar.trusted.hp + HEALING) } });
  return 'You found a heart';
});
