import { randomUUID } from 'node:crypto';
import { Refusal } from 'kiwano/server';
import { arena, dungeon, mapOf } from '../page/maps.js';
import { distance, REACH } from '../page/physics.js';
import { ignore } from './errors.js';

/** For this long, teammates follow into the same dungeon. */
export const GATE_OPEN_MS = 10_000;

/** An object names the team's open dungeon, because each proxy has its own copy of this module's variables. */
async function dungeonFor(avatar, world) {
  const id = `gate-${avatar.trusted.team}`;
  const space = `dungeon-${randomUUID()}`;
  const gate = { id, version: 0, ...arena.portal, state: { space }, ttlMs: GATE_OPEN_MS };
  const opened = await world.putObject(gate).catch(ignore('conflict'));
  if (!opened) return (await world.getObject({ id }).catch(ignore('not_found')))?.state.space;
  avatar.emit('dungeon', space);
  return space;
}

export async function enterPortal(avatar, _, world) {
  if (distance(avatar, mapOf(avatar.space).portal) > REACH) throw new Refusal('The portal is too far away');
  if (avatar.space !== 'default') return avatar.teleport({ space: 'default', ...arena.portal });
  const space = await dungeonFor(avatar, world);
  if (!space) throw new Refusal('The portal has just closed. Try again');
  return avatar.teleport({ space, ...dungeon.portal });
}
