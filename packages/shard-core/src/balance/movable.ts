import { type Axis, leastBy } from '@kiwano/geometry';
import FlatQueue from 'flatqueue';
import type { Peer } from '../border/peer.ts';
import type { Peers } from '../border/peers.ts';
import type { Discovery } from '../discovery/discovery.ts';
import { type HashRanges, placeOf } from '../discovery/hash-ranges.ts';
import type { ProxyRoutes } from '../hosting/proxy-routes.ts';
import type { ShardSettings } from '../settings.ts';
import type { Space } from '../spaces/space.ts';
import type { Avatar, Hosting } from '../table/avatar.ts';
import { type AvatarTable, HOSTED } from '../table/avatar-table.ts';
import type { ShardTime } from '../time.ts';
import type { Departures } from '../transfer/departures.ts';

/** How long an avatar stays after a transfer, and how long before it may go back to where it came from. */
const REST_MS = 400;
const NO_RETURN_MS = 3000;
/** A space of up to so many avatars is never cut, unless shards split at less than twice that. */
const MAX_WHOLE = 500;

export interface MovingParts {
  settings: ShardSettings;
  time: ShardTime;
  table: AvatarTable;
  routes: ProxyRoutes;
  discovery: Pick<Discovery, 'isShared'>;
  ranges: HashRanges;
  departures: Departures;
}

/** Whether balancing may hand an avatar to a peer now. */
export function maySend(
  { table, time, routes }: Pick<MovingParts, 'table' | 'time' | 'routes'>,
  slot: number,
  to: Peer,
): boolean {
  if (table.owner[slot] !== HOSTED) return false;
  const { arrivedMs, cameFrom } = table.bySlot[slot].hosting as Hosting;
  return time.nowMs - arrivedMs >= (cameFrom === to ? NO_RETURN_MS : REST_MS) && to.canHost(routes.of(slot));
}

export const maxWhole = ({ splitAt = Infinity }: ShardSettings): number => Math.min(MAX_WHOLE, splitAt / 2);

/** Whether a space on several shards is to end up on one. At half the size for a cut, so that it does not flap. */
export function isGathering({ settings, peers }: { settings: ShardSettings; peers: Peers }, space: Space): boolean {
  const shares = peers.hostingIn(space).map(({ zones }) => zones.get(space.name)?.hosted ?? Infinity);
  return shares.reduce((sum, hosted) => sum + hosted, space.hostedCount) <= maxWhole(settings) / 2;
}

export const isWhole = ({ settings, discovery }: MovingParts, space: Space): boolean =>
  !space.isDefault && space.hostedCount <= maxWhole(settings) && !discovery.isShared(space);

export function sortedByPlace(spaces: Iterable<Space>, key: (place: number) => number): Space[] {
  return Array.from(spaces, (space) => ({ space, key: key(placeOf(space.name)) }))
    .sort((a, b) => a.key - b.key)
    .map(({ space }) => space);
}

/**
 * Hands over small spaces of at most `most` avatars in all, and stops at `enough`. Returns how many avatars went.
 * Those nearest to the receiver's range go first, since adjacent hashes share a proxy.
 */
export function sendWholeSpaces(
  parts: MovingParts,
  to: Peer,
  { most, enough }: { most: number; enough: number },
  reason: 'balance' | 'split',
  among: Iterable<Space> = parts.table.spaces.all(),
): number {
  const { table, routes, ranges, departures } = parts;
  const middle = ranges.middleOf(to.id);
  const mayGo = (slot: number): boolean =>
    reason === 'split' ? to.canHost(routes.of(slot)) : maySend(parts, slot, to);
  const avatars: Avatar[] = [];
  for (const space of sortedByPlace(among, (place) => Math.abs(place - middle))) {
    if (avatars.length >= enough) break;
    if (avatars.length + space.hostedCount > most || !isWhole(parts, space)) continue;
    const slots = table.hostedSlotsIn(space);
    if (slots.every(mayGo)) for (const slot of slots) avatars.push(table.bySlot[slot]);
  }
  departures.send(avatars, to, reason);
  return avatars.length;
}

/** The space with the most hosted avatars, among those that may be cut and that `test` passes. */
export function largestToCut(parts: MovingParts, test: (space: Space) => boolean = () => true): Space | undefined {
  return leastBy(parts.table.spaces.all(), (space) =>
    space.hostedCount > 0 && !isWhole(parts, space) && test(space) ? -space.hostedCount : Infinity,
  );
}

/** The hosted slots of a space without the unlinked, who follow their crowd by themselves. */
export function linkedSlotsIn(table: AvatarTable, space: Space): Int32Array {
  return table.hostedSlotsIn(space).filter((slot) => !table.bySlot[slot].unlinked);
}

/** Up to `count` avatars from the low end of an axis, of those that the peer can host. */
export function sliceOff(
  { table, routes }: MovingParts,
  slots: Int32Array,
  axis: Axis,
  count: number,
  to: Peer,
): Avatar[] {
  const lowest = new FlatQueue<number>();
  for (const slot of slots) if (to.canHost(routes.of(slot))) lowest.push(slot, axis(table.x[slot], table.y[slot]));
  return Array.from({ length: Math.min(count, lowest.length) }, () => table.bySlot[lowest.pop() as number]);
}
