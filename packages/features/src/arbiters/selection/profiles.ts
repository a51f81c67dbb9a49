import { DEFAULT_SPACE } from '@kiwano/protocol';
import { filterBetween } from '@kiwano/rpc/messages';
import type { Profile } from '../messages.pb.ts';

/** Messages and the ledger leave `default` out, as they did before there were spaces. */
export const unlessDefault = (space: string): string | undefined => (space === DEFAULT_SPACE ? undefined : space);

/** Whether a space's edge or a filter keeps `other` from a viewer. Filters are between avatars, which a server is not. */
export function isKeptFrom(viewer: Profile, other: Profile): boolean {
  if (viewer.space !== other.space) return true;
  if (viewer.roaming || other.roaming) return false;
  return filterBetween(viewer, { ...other, visibleTo: other.hidden ? other.visibleTo : null }) !== undefined;
}

/** A duty tells each member of all the others, so it needs sight both ways. */
export const areApart = (a: Profile, b: Profile): boolean => isKeptFrom(a, b) || isKeptFrom(b, a);

/** The first of a duty's members who is outside its space, or apart from an earlier one. */
export function firstMisfit(members: Profile[], space: string | undefined): Profile | undefined {
  return members.find(
    (member, index) => member.space !== space || members.slice(0, index).some((other) => areApart(member, other)),
  );
}

export function bySpace<Item extends { space?: string }>(items: Iterable<Item>): Map<string | undefined, Item[]> {
  const groups = new Map<string | undefined, Item[]>();
  for (const item of items) {
    const group = groups.get(item.space);
    if (group) group.push(item);
    else groups.set(item.space, [item]);
  }
  return groups;
}
