// Turns what the database knows of a person into the server's fields of the avatar.
import { findPeople, loadPerson } from './database.js';
import { friendGroup, isOnStage, MAX_STAGE_CALLS } from './page/venue.js';

const MAX_OFFERS = 16;

/** Pins keep friends in view at any distance, and the partners of calls in view in any crowd. */
export function pinsOf(friends, state) {
  const partners = Array.isArray(state?.wants) ? state.wants.slice(0, MAX_STAGE_CALLS) : [];
  return [...new Set([...friends, ...partners.filter((id) => typeof id === 'string' && /^.{1,64}$/u.test(id))])];
}

export async function loadFields(avatar) {
  const { id, role, muted, friends: added, blocked, guests } = await loadPerson(avatar.id);
  const listedBy = async (list) =>
    (await findPeople((other) => other[list].includes(id) && !blocked.includes(other.id))).map((other) => other.id);
  const [addedBy, invitedBy] = [await listedBy('friends'), await listedBy('guests')];
  // Two people are friends once each has added the other.
  const friends = added.filter((other) => addedBy.includes(other));
  const askedBy = addedBy.filter((other) => !added.includes(other)).slice(0, MAX_OFFERS);
  return {
    trusted: { name: id, role, muted },
    private: { friends, added, askedBy, blocked, guests, invitedBy: invitedBy.slice(0, MAX_OFFERS) },
    groups: friends.map((friend) => friendGroup(id, friend)),
    pinned: pinsOf(friends, avatar.state),
    featured: role !== 'guest' && isOnStage(avatar.space, avatar),
    blocked,
  };
}
