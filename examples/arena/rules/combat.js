import { Refusal, validated } from 'kiwano/server';
import { z } from 'zod';
import { BASES, mapOf } from '../page/maps.js';
import { FULL_HP, RELOAD_MS, trace } from '../page/physics.js';
import { ignore } from './errors.js';
import { dropLoot } from './loot.js';

/** A client can lie about the age of its picture, so the rules go back no further than this. */
const MAX_REWIND_MS = 500;
/** The network can bunch two honest shots. The time is added to the next reload, so the rate stays the same. */
const EARLY_MS = 100;
const [PLAYER_DAMAGE, MONSTER_DAMAGE] = [25, 10];

const Shot = z.object({ angle: z.number(), seenAt: z.number() });

export const shoot = validated(Shot, async (avatar, { angle, seenAt }, world) => {
  // Before the first await, so that two shots at once cannot both pass.
  const [now, { readyAt }] = [Date.now(), avatar.private];
  if (now < readyAt - EARLY_MS) throw new Refusal('Still reloading');
  avatar.update({ private: { ...avatar.private, readyAt: Math.max(now, readyAt) + RELOAD_MS } });

  const [map, from, { name, team }] = [mapOf(avatar.space), { x: avatar.x, y: avatar.y }, avatar.trusted];
  const seen = await avatar.neighbors({ agoMs: Math.min(now - seenAt, MAX_REWIND_MS) });
  const enemies = seen.filter(({ trusted }) => trusted && trusted.team !== team);
  const { target, end } = trace(map, from, angle, enemies);
  // In `trusted`, the shot reaches only those who see the shooter.
  avatar.update({ trusted: { ...avatar.trusted, shot: { at: now, ...end } } });
  if (!target) return null;
  const damage = avatar.background ? MONSTER_DAMAGE : PLAYER_DAMAGE;
  return (await world.ask(target.id, 'hit', { damage, by: name }).catch(ignore('not_found'))) ?? null;
});

/** Runs where the target is. Nothing is awaited between reading and writing `hp`, so two hits at once both count. */
export function hit(avatar, { damage, by }, world) {
  const { name, team, hp: before } = avatar.trusted;
  const hp = Math.max(0, before - damage);
  avatar.update({ trusted: { ...avatar.trusted, hp: hp || FULL_HP } });
  avatar.send({ by, hp });
  if (hp === 0) {
    dropLoot(world, avatar, avatar.background ? 'gold' : 'heart');
    if (avatar.background) avatar.kick('defeated');
    else avatar.teleport({ space: 'default', ...BASES[team] });
  }
  return { name, hp };
}
