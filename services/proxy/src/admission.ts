import { createHash, randomBytes } from 'node:crypto';
import { type ClientMessage, CloseCode, encodeJson, Field, type Pose, type Refusal } from '@kiwano/protocol';
import { type GrantedClaim, ignoreOutage } from '@kiwano/registry';
import type { Outlet } from '@kiwano/relay';
import { grantedCapacity, personOf } from './arbiters/people.ts';
import type { Player } from './roster.ts';
import { SpeedLimit } from './speed-limit.ts';
import { expectArrival, owedTeleport } from './teleport.ts';
import type { Pass } from './tokens.ts';
import type { Venue } from './venue.ts';

const RETRY_AFTER_MS = 1000;
const NO_STATE = new Uint8Array(0);

export type Join = Extract<ClientMessage, { type: 'join' }> & { resumeOnly?: boolean; groups?: string[] };

export interface Admitted {
  player: Player;
  resume: string;
  resumed: boolean;
  /** A resume that was too far away has not moved the avatar. */
  tooFast: Refusal | undefined;
}

/** After a refusal the client may try again. After a close it may not. */
export type Decision = Admitted | { refusal: Refusal } | { close: number; reason: string };

export const packState = (state: unknown): Uint8Array =>
  state === undefined || state === null ? NO_STATE : encodeJson(state);

/** Whoever can read the registry must not be able to resume. */
export const digest = (resume: string): string => createHash('sha256').update(resume).digest('base64url');

export const overloaded = (message: string): Decision => ({
  refusal: { code: 'overloaded', message, retryAfterMs: RETRY_AFTER_MS },
});

const NOT_A_PERFORMER: Decision = {
  refusal: { code: 'forbidden', message: 'a featured avatar needs a token with the featured grant, or the API key' },
};

const noRoomToPerform = (maxFeatured: number): string =>
  `the world has ${maxFeatured} featured avatars, which is --max-featured`;

function whyFull({ relay, settings: { maxFeatured } }: Venue, join: Join): string | undefined {
  if (!join.featured || relay.performers < maxFeatured) return relay.refusal(join);
  return noRoomToPerform(maxFeatured);
}

/** Claims the id across the fleet, and puts the avatar in the world. Nothing reaches `outlet` before the result. */
export async function admit(venue: Venue, join: Join, pass: Pass | undefined, outlet: Outlet): Promise<Decision> {
  const { relay, roster } = venue;
  const { maxSpeed, geometry } = venue.settings;
  const id = pass?.id ?? join.id ?? randomBytes(9).toString('base64url');
  if (join.id !== undefined && join.id !== id)
    return { close: CloseCode.unauthorized, reason: "the id is not the token's sub" };
  if (join.featured && !pass?.grants.includes('featured')) return NOT_A_PERFORMER;
  // A resume adds nobody, so it passes even when the world is full.
  const full = whyFull(venue, join);
  if (full && !join.resume) return overloaded(full);
  // The shards' count is a tick old, so the registry decides between joins that race. A performer that resumes has a place.
  if (join.featured) {
    const reserved = await roster.featured.reserve(id).catch(ignoreOutage);
    if (reserved === undefined) return overloaded('the registry is unreachable');
    if (!reserved) return overloaded(noRoomToPerform(venue.settings.maxFeatured));
  }

  // A gateway that returns takes no id from whoever has it by now. Its resume is used again even if it has lapsed, or
  // a gateway that missed the answer would be kept out by its own avatar.
  const returning = outlet.carriage ? join.resume : undefined;
  const freshResume = returning || randomBytes(16).toString('base64url');
  const claim = await roster.claims
    .claim(id, {
      shownResume: join.resume ? digest(join.resume) : undefined,
      freshResume: digest(freshResume),
      freshNote: maxSpeed === undefined ? undefined : new SpeedLimit(maxSpeed, join, geometry).note,
      mayTake: full || join.resumeOnly ? 'none' : pass && !returning ? 'any' : 'free',
    })
    .catch(ignoreOutage);
  if (!claim) return overloaded('the registry is unreachable');
  if (claim.taken && (join.resumeOnly || (returning && !full)))
    return { close: CloseCode.replaced, reason: 'the avatar has lapsed, or a newer connection has it' };
  if (claim.taken) return full ? overloaded(full) : { close: CloseCode.idTaken, reason: 'this id is in use' };

  // Others may have taken the last places meanwhile.
  const fullNow = claim.previous || roster.find(id) ? undefined : whyFull(venue, join);
  if (fullNow) {
    roster.claims.release(id, claim.connection);
    return overloaded(fullNow);
  }
  const resumed = claim.previous?.resumed ?? false;
  // It stays the same through resumes, so a client that missed its welcome can simply try again.
  const resume = resumed ? (join.resume as string) : freshResume;
  const owed = resumed ? owedTeleport(roster.find(id), claim.previous?.note) : undefined;
  const { player, tooFast } = enter(venue, { ...join, ...owed, id }, claim, pass, outlet);
  if (owed) relay.reply(player.session, expectArrival(venue, player, owed));
  return { player, tooFast, resume, resumed };
}

function enter(
  { relay, roster, arbiters, fanOutLimits, settings }: Venue,
  join: Join & { id: string },
  { connection, previous }: GrantedClaim,
  pass: Pass | undefined,
  outlet: Outlet,
): Pick<Admitted, 'player' | 'tooFast'> {
  const old = roster.find(join.id);
  const speedLimit = speedLimitFor(settings, join, previous, old);
  const tooFast = speedLimit?.move(join);
  const session = relay.admit({
    id: join.id,
    connection,
    pose: speedLimit ? { ...join, x: speedLimit.x, y: speedLimit.y } : join,
    state: packState(join.state),
    outlet,
    // A registry that came back empty knows of no previous holder, but a resume still hints at one.
    supersedes: previous !== undefined || join.resume !== undefined || old !== undefined,
    replaces: old?.session,
    keep: previous?.resumed ? omittedFields(join) : 0,
    featured: join.featured,
    groups: outlet.carriage ? join.groups : pass?.groups,
  });
  const trusted = pass !== undefined && pass.id === undefined;
  const capacity = grantedCapacity(join.capacity, pass, trusted, settings);
  const reach = outlet.carriage ? Infinity : settings.placeReach;
  const fanOut = trusted ? undefined : fanOutLimits.join(join.id, outlet);
  const player = { session, pass, speedLimit, capacity, trusted, reach, fanOut };
  roster.add(player);
  if (capacity > 0 || previous)
    arbiters.arrive(personOf(relay, player), previous && (previous.resumed ? 'resumed' : 'replaced'));
  return { player, tooFast };
}

function speedLimitFor(
  { maxSpeed, geometry }: Venue['settings'],
  pose: Pose,
  previous: GrantedClaim['previous'],
  old: Player | undefined,
): SpeedLimit | undefined {
  if (maxSpeed === undefined) return undefined;
  const note = previous?.resumed ? (old?.speedLimit?.note ?? previous.note) : undefined;
  return note ? SpeedLimit.fromNote(maxSpeed, note, geometry) : new SpeedLimit(maxSpeed, pose, geometry);
}

function omittedFields({ z, heading, state }: Join): number {
  return (
    (z === undefined ? Field.z : 0) |
    (heading === undefined ? Field.heading : 0) |
    (state === undefined ? Field.state : 0)
  );
}
