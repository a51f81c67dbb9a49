// Who may be where, and who may say what.
import { defineRules, Refusal } from 'kiwano/server';
import { calls } from './calls.js';
import { changePerson, loadPerson } from './database.js';
import { loadFields, pinsOf } from './fields.js';
import {
  arrivalIn,
  canStand,
  isOnStage,
  LOBBY,
  MAX_CHAT_LENGTH,
  nearestAllowed,
  ownerOf,
  planOf,
} from './page/venue.js';

async function mayEnter(id, space) {
  const owner = ownerOf(space);
  if (!owner) return Boolean(planOf(space));
  if (owner === id) return true;
  // A guest who blocks the owner would be in the room unseen.
  return Boolean((await loadPerson(owner))?.guests.includes(id)) && !(await loadPerson(id)).blocked.includes(owner);
}

/** The place itself if the person may be there, or else the nearest place that is allowed. */
async function allowedPlace({ id, role }, place) {
  if (!place || !(await mayEnter(id, place.space))) return arrivalIn(LOBBY);
  return canStand(place.space, place, role)
    ? place
    : { space: place.space, ...nearestAllowed(place.space, place, role) };
}

const savePlace = (id, { space, x, y }) => changePerson(id, () => ({ place: { space, x, y } }));

export default defineRules({
  async join(avatar) {
    const person = await loadPerson(avatar.id);
    if (person.bannedUntil > Date.now()) throw new Refusal('A host has banned you for a day.');
    await avatar.teleport(await allowedPlace(person, person.place));
    avatar.update(await loadFields(avatar));
  },

  async travel(avatar, to) {
    if (!(await mayEnter(avatar.id, to.space))) throw new Refusal('That room is private.');
    if (!canStand(to.space, to, 'guest')) return false;
    if (avatar.featured) avatar.update({ featured: false });
    await savePlace(avatar.id, to);
  },

  move(avatar, to) {
    if (!canStand(avatar.space, to, avatar.trusted.role)) return false;
    // A performer is seen and read by everybody in its space, which is this one hall.
    const featured = isOnStage(avatar.space, to);
    if (featured !== avatar.featured) avatar.update({ featured });
  },

  state(avatar, state) {
    avatar.update({ pinned: pinsOf(avatar.private.friends, state) });
  },

  send(avatar, { data, to }) {
    // A muted person still sets up calls, in order to listen. The field `muted` would forbid that too.
    if (to && data?.signal && !('say' in data)) return;
    if (avatar.trusted.muted) throw new Refusal('A host has muted you.');
    return typeof data?.say === 'string' && data.say.length <= MAX_CHAT_LENGTH;
  },

  calls,

  asks: {
    /** Also takes the avatar out of a room or off the stage, if it has lost the right to be there. */
    async reload(avatar) {
      avatar.update(await loadFields(avatar));
      const place = await allowedPlace({ id: avatar.id, role: avatar.trusted.role }, avatar);
      if (place !== avatar) await avatar.teleport(place);
    },
  },

  leave: (avatar) => savePlace(avatar.id, avatar),
});
