import {
  ignoreOutage,
  type Listing,
  type Member,
  type Registry,
  type Watch,
  watchMembers,
} from '@kiwano/registry/pure';

/** What a member counts as until its load has been read. */
const NO_LOAD = {
  shard: { hosted: 0, outBorder: 0, transfers: 0, barycenter: null, busy: 0, late: false, reportedAt: 0 },
  proxy: { connections: 0, reportedAt: 0 },
} as const;

export interface LazyWatch extends Watch {
  /** Reads the loads, unless they are younger than this. During an outage the old ones stay. */
  readLoads(maxAgeMs: number): Promise<void>;
}

/** Like `watchReports`, but it follows only the listings, and reads the loads when it is asked to. */
export function watchReportsLazily<Role extends keyof typeof NO_LOAD>(
  registry: Registry,
  role: Role,
  onList: (members: Member<Role>[]) => void,
): LazyWatch {
  let listings: Listing<Role>[] = [];
  let loads = new Map<string, Member<Role>>();
  let lastRead = { atMs: Number.NEGATIVE_INFINITY, done: Promise.resolve() };
  const handOver = (): void =>
    onList(listings.map((listing) => ({ ...(loads.get(listing.id) ?? NO_LOAD[role]), ...listing }) as Member<Role>));
  const watch = watchMembers(registry, role, (listed) => {
    listings = listed;
    handOver();
  });
  const read = async (): Promise<void> => {
    const reports = await registry.members(role).catch(ignoreOutage);
    if (!reports) return;
    loads = new Map(reports.map((report) => [report.id, report]));
    handOver();
  };
  return Object.assign(watch, {
    readLoads(maxAgeMs: number): Promise<void> {
      const nowMs = registry.clock.nowMs();
      if (nowMs - lastRead.atMs >= maxAgeMs) lastRead = { atMs: nowMs, done: read() };
      return lastRead.done;
    },
  });
}
