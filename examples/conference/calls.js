// What people can ask for. Each call changes the database, and then has the avatars concerned load their fields anew.
import { Refusal, validated } from 'kiwano/server';
import { z } from 'zod';
import { readAttendance } from './attendance.js';
import { changePerson, loadPerson } from './database.js';
import { MAX_CALLS } from './page/venue.js';

/** Friends and the partners of calls share 64 pins. In a full room, everybody can talk to everybody. */
const MAX_LENGTHS = { friends: 32, blocked: 64, guests: MAX_CALLS };
const BAN_SECONDS = 24 * 3600;
const Switch = z.object({ id: z.string().max(64), on: z.boolean() });

function unlessOffline(error) {
  if (error.code !== 'not_found') throw error;
}

function aboutPerson(action) {
  return validated(Switch, async (avatar, { id, on }, world) => {
    const other = await loadPerson(id);
    if (!other || other.id === avatar.id) throw new Refusal('Choose another person.');
    await action(avatar, other, on, world);
    await Promise.all([avatar, other].map((each) => world.ask(each.id, 'reload').catch(unlessOffline)));
  });
}

function setListed(avatar, list, { id }, on) {
  return changePerson(avatar.id, (person) => {
    const others = person[list].filter((each) => each !== id);
    if (on && others.length >= MAX_LENGTHS[list]) throw new Refusal(`That list is full at ${others.length} people.`);
    return { [list]: on ? [...others, id] : others };
  });
}

function requireHost(avatar) {
  if (avatar.trusted.role !== 'host') throw new Refusal('Only a host may do that.');
}

function moderation(action) {
  return aboutPerson((avatar, other, on, world) => {
    requireHost(avatar);
    if (other.role === 'host') throw new Refusal('That cannot be done to a host.');
    return action(other.id, on, world);
  });
}

export const calls = {
  friend: aboutPerson((avatar, other, on) => setListed(avatar, 'friends', other, on)),
  invite: aboutPerson((avatar, other, on) => setListed(avatar, 'guests', other, on)),
  block: aboutPerson(async (avatar, other, on) => {
    await setListed(avatar, 'blocked', other, on);
    if (on) for (const list of ['friends', 'guests']) await setListed(avatar, list, other, false);
  }),

  speaker: moderation((id, on) => changePerson(id, () => ({ role: on ? 'speaker' : 'guest' }))),
  mute: moderation((id, muted) => changePerson(id, () => ({ muted }))),
  ban: moderation(async (id, on, world) => {
    // The world forgets its bans when it restarts, so the database has them too.
    await changePerson(id, () => ({ bannedUntil: on ? Date.now() + BAN_SECONDS * 1000 : 0 }));
    if (on) await world.ban({ id, seconds: BAN_SECONDS, reason: 'A host has banned you for a day.' });
    else await world.unban({ id }).catch(unlessOffline);
  }),
  attendance(avatar) {
    requireHost(avatar);
    return readAttendance();
  },
};
