import { participate } from './member-sync.ts';
import {
  byId,
  ignoreOutage,
  type Listing,
  type ListingChanges,
  type Member,
  type MemberAnswer,
  type MemberQuery,
  type MemberRole,
  type Registry,
  type Reports,
} from './registry.ts';

export interface Announcement {
  /** Whether others can find this member now. */
  readonly announced: boolean;
  /** Reports a change without waiting for the next turn. */
  announceNow(): void;
  /** Withdraws the member. If the registry is down, it expires instead. */
  stop(): Promise<void>;
}

export interface Watch {
  /** How long ago the registry last answered. */
  readonly ageMs: number;
  /** Polls without waiting for the next turn. */
  pollNow(): void;
  stop(): Promise<void>;
}

/** Keeps a member listed, through outages and into a registry that came back empty. */
export function keepAnnounced<Role extends MemberRole>(
  registry: Registry,
  role: Role,
  report: () => Reports[Role],
): Announcement {
  let id: string | undefined;
  let announcedAt = Number.NEGATIVE_INFINITY;
  let stopped = false;
  const participation = participate(registry, {
    ask(): MemberQuery {
      const announce = report();
      id = announce.id;
      return { role, announce };
    },
    hear(answer): void {
      if (answer) announcedAt = registry.clock.nowMs();
    },
  });
  return {
    get announced(): boolean {
      return !stopped && registry.connected && registry.clock.nowMs() - announcedAt < registry.memberTtlMs;
    },
    announceNow: participation.syncNow,
    async stop(): Promise<void> {
      stopped = true;
      await participation.leave();
      if (id !== undefined) await registry.withdraw(role, id).catch(ignoreOutage);
    },
  };
}

/**
 * Hands over the listings of a role, in order of id: at the first answer, and then whenever they have changed. A poll
 * that finds no change costs the same in a fleet of any size.
 */
export function watchMembers<Role extends MemberRole>(
  registry: Registry,
  role: Role,
  onList: (members: Listing<Role>[]) => void,
): Watch {
  const listings = new Map<string, Listing<Role>>();
  let after = '';
  const apply = (answer: MemberAnswer): Listing<Role>[] | undefined => {
    const { cursor, complete, listed, gone } = answer.changes as ListingChanges;
    if (cursor === after) return undefined;
    after = cursor;
    if (complete) listings.clear();
    for (const id of gone) listings.delete(id);
    for (const listing of listed) listings.set(listing.id, listing as Listing<Role>);
    return [...listings.values()];
  };
  return watch(registry, () => ({ role, after }), apply, onList);
}

/** Hands over the whole reports of a role at every poll. That grows with the fleet, so only a few roles may do it. */
export function watchReports<Role extends MemberRole>(
  registry: Registry,
  role: Role,
  onList: (members: Member<Role>[]) => void,
): Watch {
  const reportsIn = ({ reports }: MemberAnswer): Member<Role>[] => reports as unknown as Member<Role>[];
  return watch(registry, () => ({ role, reports: true }), reportsIn, onList);
}

/**
 * Hands over nothing while the registry is down or refuses. A registry that is just back may be empty, so those who
 * are missing from it stay on the list for one expiry. `read` gives no list if it is as before.
 */
function watch<Entry extends { id: string }>(
  registry: Registry,
  ask: () => MemberQuery,
  read: (answer: MemberAnswer) => Entry[] | undefined,
  onList: (members: Entry[]) => void,
): Watch {
  let listed: Entry[] = [];
  let known: Entry[] = [];
  let awaited: Entry[] = [];
  let awaitedUntil = 0;
  let interrupted = false;
  let heardAt = Number.NEGATIVE_INFINITY;
  const unsubscribe = registry.onConnect(() => {
    interrupted = true;
  });
  const hear = (answer: MemberAnswer | undefined): void => {
    if (!answer) {
      interrupted = true;
      return;
    }
    heardAt = registry.clock.nowMs();
    if (interrupted) {
      awaited = known;
      awaitedUntil = heardAt + registry.memberTtlMs;
    }
    const news = read(answer);
    const overdue = awaited.length > 0 && heardAt >= awaitedUntil;
    if (!news && !overdue && !interrupted) return;
    interrupted = false;
    listed = news ?? listed;
    const ids = new Set(listed.map(({ id }) => id));
    awaited = overdue ? [] : awaited.filter(({ id }) => !ids.has(id));
    known = [...listed, ...awaited].sort(byId);
    onList([...known]);
  };
  const participation = participate(registry, { ask, hear });
  return {
    get ageMs(): number {
      return registry.clock.nowMs() - heardAt;
    },
    pollNow: participation.syncNow,
    stop(): Promise<void> {
      unsubscribe();
      return participation.leave();
    },
  };
}
