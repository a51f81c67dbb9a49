// Chooses whom to talk to. Everybody publishes the choice in `state.wants`, and two who want each other have a call.
import { clamp, distance, isOnStage, MAX_CALLS, MAX_STAGE_CALLS, ownerOf } from './venue.js';

/** A call starts within the first distance and ends past the second, so a step at the edge changes nothing. */
export const START_METERS = 4;
export const END_METERS = 7;

export const wants = ({ state }, id) => Array.isArray(state?.wants) && state.wants.includes(id);

/** From 0 to 1. A private room and the stage carry a voice at any distance. */
export function loudness(space, speaker, listener) {
  if (speaker.trusted?.muted) return 0;
  if (ownerOf(space) || isOnStage(space, speaker)) return 1;
  return clamp((END_METERS - distance(speaker, listener)) / (END_METERS - START_METERS), 0, 1);
}

/** `me` has `id`, `space` and a position. `calls` has the ids of the present partners. Gives the new state. */
export function choosePartners(me, neighbors, calls) {
  const onStage = (avatar) => isOnStage(me.space, avatar);
  const limit = onStage(me) ? MAX_STAGE_CALLS : MAX_CALLS;
  const meters = (other) => (ownerOf(me.space) || onStage(me) || onStage(other) ? 0 : distance(me, other));
  const inVoice = [...neighbors]
    .filter(({ state }) => Array.isArray(state?.wants))
    .sort((a, b) => meters(a) - meters(b) || distance(me, a) - distance(me, b));
  // A present partner goes before any newcomer, however near, so a crowd ends no call.
  const kept = inVoice.filter((other) => calls.has(other.id) && meters(other) <= END_METERS);
  const free = inVoice.filter(
    (other) => !calls.has(other.id) && meters(other) <= START_METERS && (!other.state.full || wants(other, me.id)),
  );
  // The stage is exempt from the limit, so that a full circle hears the talk too.
  const chosen = [...kept, ...free].filter((other, rank) => rank < limit || (onStage(other) && !onStage(me)));
  const ids = chosen.slice(0, MAX_STAGE_CALLS).map(({ id }) => id);
  return { wants: ids.sort(), full: kept.length >= limit };
}
