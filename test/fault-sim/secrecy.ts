import { CONTRABAND } from './game-rules.ts';
import type { Identity } from './identity.ts';
import type { Visit } from './visit.ts';

/** Something that an avatar did, and that others can be told of: a move, a new state or a message. */
export interface Deed {
  atMs: number;
  /** Where it may have taken effect. Absent if that is anywhere. */
  spaces?: ReadonlySet<string>;
  /** Absent if it is not known whose filters cover it. */
  visit?: Visit;
}

/** Who gets a record: the spaces that it may be about, and the visit whose filters apply. Absent is no limit. */
export interface Receiver {
  spaces?: ReadonlySet<string>;
  visit?: Visit;
}

function isInSpace({ spaces }: Deed, receiver: Receiver) {
  if (!spaces || !receiver.spaces) return true;
  for (const space of spaces) if (receiver.spaces.has(space)) return true;
  return false;
}

/** Why a receiver must not know of any of these deeds, which look the same, if it must not. */
export function leakOf(id: string, deeds: Deed[], receiver: Receiver) {
  const { visit: viewer, spaces } = receiver;
  const here = deeds.filter((deed) => isInSpace(deed, receiver));
  if (here.length === 0) return `which is not of [${[...(spaces ?? [])]}]`;
  if (!viewer) return undefined;
  if (viewer.blocksSinceMs(id) < Infinity) return 'whom it has blocked';
  if (here.every(({ visit, atMs }) => visit && visit.hiddenSinceMs(viewer) < atMs)) return 'which a filter hides';
  return undefined;
}

/** What is wrong with being shown an avatar's position in steps, or its state, if anything is. */
export function sightingFault(identity: Identity, { x, y, z, state }, receiver: Receiver) {
  const { id, places, states, lastStates } = identity;
  if (z === CONTRABAND.z || state === CONTRABAND.state)
    return `saw ${id} with a ${z === CONTRABAND.z ? 'height' : 'state'} that the rules refused`;
  if (x !== undefined) {
    const deeds = places.get(`${x} ${y}`);
    const fault = deeds ? leakOf(id, deeds, receiver) : 'where it never was';
    if (fault) return `saw ${id} at ${x}, ${y}, ${fault}`;
  }
  if (state === undefined) return undefined;
  // A state goes along on a travel, so it belongs to each space that the avatar was in then or later.
  const inSpace = !receiver.spaces || [...receiver.spaces].some((space) => state <= lastStates.get(space));
  const fault = inSpace ? leakOf(id, states.get(state) ?? [], { visit: receiver.visit }) : 'which is of another space';
  return fault && `saw ${id} with the state ${state}, ${fault}`;
}
