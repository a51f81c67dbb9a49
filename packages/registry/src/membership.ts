import { byId, ignoreOutage, type Member, type MemberRole, type Registry, type Reports } from './registry.ts';
import { Routine } from './routine.ts';

/** One announcement and one poll together keep a list well under a second old. */
const INTERVAL_MS = 300;

export interface Announcement {
  /** Whether others can find this member now. */
  readonly announced: boolean;
  /** Reports a change without waiting for the next turn. */
  announceNow(): void;
  /** Withdraws the member. If the registry is down, it expires instead. */
  stop(): Promise<void>;
}

export interface Watch {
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
  const routine = new Routine(registry, INTERVAL_MS, async () => {
    const current = report();
    id = current.id;
    await registry.announce(role, current);
    announcedAt = registry.clock.nowMs();
  });
  return {
    get announced(): boolean {
      return !routine.stopped && registry.connected && registry.clock.nowMs() - announcedAt < registry.memberTtlMs;
    },
    announceNow: () => routine.run(),
    async stop(): Promise<void> {
      await routine.stop();
      if (id !== undefined) await registry.withdraw(role, id).catch(ignoreOutage);
    },
  };
}

/**
 * Hands over the members of a role at every poll, and nothing while the registry is down or refuses. A
 * registry that is just back may be empty, so those who are missing from it stay on the list for one expiry.
 */
export function watchMembers<Role extends MemberRole>(
  registry: Registry,
  role: Role,
  onList: (members: Member<Role>[]) => void,
): Watch {
  let known: Member<Role>[] = [];
  let awaited: Member<Role>[] = [];
  let awaitedUntil = 0;
  let interrupted = false;
  const unsubscribe = registry.onConnect(() => {
    interrupted = true;
  });
  const routine: Routine = new Routine(registry, INTERVAL_MS, async () => {
    const listed = await registry.members(role).catch(ignoreOutage);
    if (!listed) {
      interrupted = true;
      return;
    }
    if (interrupted) {
      awaited = known;
      awaitedUntil = registry.clock.nowMs() + registry.memberTtlMs;
      interrupted = false;
    }
    const ids = new Set(listed.map(({ id }) => id));
    awaited = registry.clock.nowMs() < awaitedUntil ? awaited.filter(({ id }) => !ids.has(id)) : [];
    known = [...listed, ...awaited].sort(byId);
    if (!routine.stopped) onList([...known]);
  });
  return {
    pollNow: () => routine.run(),
    stop(): Promise<void> {
      unsubscribe();
      return routine.stop();
    },
  };
}
