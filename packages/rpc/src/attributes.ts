/** What every shard that knows an avatar has of it for the features' sake. Its messages carry it too. */
export interface Attributes {
  blocked?: string[];
  visibleTo?: string[];
}

/** Likewise, for the avatar's host alone. */
export interface HostAttributes {
  pinned?: string[];
  groups?: readonly string[];
}

/** Absent if no member is set, so that an ordinary avatar's record does not grow. */
export function packAttributes(attributes: Attributes | HostAttributes): string | undefined {
  const text = JSON.stringify(attributes);
  return text === '{}' ? undefined : text;
}

interface Party {
  id: string;
  blocked?: readonly string[];
  visibleTo?: readonly string[] | null;
}

/** The filter that keeps `other` from a viewer, if one does. */
export function filterBetween(
  viewer: Party & { groups?: readonly string[] },
  other: Party,
): 'blocked' | 'hidden' | undefined {
  if (viewer.blocked?.includes(other.id) || other.blocked?.includes(viewer.id)) return 'blocked';
  return !other.visibleTo || other.visibleTo.some((group) => viewer.groups?.includes(group)) ? undefined : 'hidden';
}
