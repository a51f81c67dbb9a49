import { type Geometry, spaceOf } from '@kiwano/geometry';
import { type ClientMessage, encodeJson, type Refusal, toSteps } from '@kiwano/protocol';
import type { Relay, Session } from '@kiwano/relay';
import type { Circle } from '@kiwano/rpc/messages';
import type { Allowance } from './allowance.ts';
import type { Player } from './roster.ts';

export const NO_HOST: Refusal = {
  code: 'rate_limited',
  message: 'too many requests wait for a shard',
  retryAfterMs: 1000,
};

const forbidden = (message: string): Refusal => ({ code: 'forbidden', message });

/** How far an avatar is from the center of a place, in hundredths. */
export function distanceTo({ x, y }: Circle, session: Session, geometry: Geometry | undefined): number {
  return Math.sqrt(spaceOf(geometry).squaredDistance(toSteps(x), toSteps(y), session.x, session.y));
}

export function refuseStranger({ groups }: Session, group: string): Refusal | undefined {
  return groups.includes(group) ? undefined : forbidden(`you are not in the group ${JSON.stringify(group)}`);
}

function refuseFarPlace({ session, reach }: Player, place: Circle, geometry?: Geometry): Refusal | undefined {
  if (reach === undefined)
    return forbidden('only trusted senders may address a place, as this world has no --place-reach');
  if (distanceTo(place, session, geometry) + toSteps(place.radius) <= toSteps(reach)) return undefined;
  return forbidden(`all of a place must be within ${reach} of you`);
}

/** Passes a message on, or says why not. The sender's host answers the rest. */
export function send(
  relay: Relay,
  player: Player,
  allowance: Allowance,
  { data: value, to, group, place, ref }: Extract<ClientMessage, { type: 'send' }>,
): Refusal | undefined {
  const { session } = player;
  const data = encodeJson(value);
  const refusal =
    (group === undefined ? undefined : refuseStranger(session, group)) ??
    (place && refuseFarPlace(player, place, relay.geometry)) ??
    player.fanOut?.refusal(performance.now()) ??
    allowance.spend(data.length);
  if (refusal) return refusal;
  if (group !== undefined) return relay.post.sendToGroup(session, data, group, ref) ? undefined : NO_HOST;
  if (place) return relay.post.sendToPlace(session, data, place, ref) ? undefined : NO_HOST;
  return relay.send(session, data, to, ref) ? undefined : NO_HOST;
}
