import type { ShardContext } from '@kiwano/shard-core';
import { type GroupChange, type GroupChanges, type GroupNews, MessagingNews } from '../messages.pb.ts';

interface Group {
  /** For each id, the proxies that have it, and until when each one's word holds. A resume can make it two for a while. */
  members: Map<string, Map<string, number>>;
  watchers: Set<string>;
}

type Parts = Pick<ShardContext, 'settings' | 'time' | 'toProxy'>;

/** Knows who is online in the groups that proxies have chosen this shard for. Proxies can rebuild all of it. */
export class GroupKeeper {
  readonly #parts: Parts;
  readonly #groups = new Map<string, Group>();
  readonly #news = new Map<string, GroupNews[]>();
  /** When the members of lost proxies lapse, soonest first. */
  readonly #lapsesMs: number[] = [];

  constructor(parts: Parts) {
    this.#parts = parts;
  }

  apply(proxy: string, { changes }: GroupChanges): void {
    for (const change of changes) this.#apply(proxy, change);
  }

  /** Its avatars stay in the world for the grace period. If it returns, it names them again. */
  proxyDown(proxy: string): void {
    const untilMs = this.#parts.time.nowMs + this.#parts.settings.resumeGraceMs;
    this.#news.delete(proxy);
    this.#lapsesMs.push(untilMs);
    for (const { members, watchers } of this.#groups.values()) {
      watchers.delete(proxy);
      for (const proxies of members.values()) if (proxies.get(proxy) === Infinity) proxies.set(proxy, untilMs);
    }
  }

  tick(): void {
    const { toProxy } = this.#parts;
    const { nowMs } = this.#parts.time;
    while (this.#lapsesMs.length > 0 && this.#lapsesMs[0] <= nowMs) this.#lapse(this.#lapsesMs.shift() as number);
    for (const [proxy, groups] of this.#news)
      toProxy(proxy, MessagingNews, { body: { $case: 'presence', value: { groups } } });
    this.#news.clear();
  }

  #apply(proxy: string, { group: name, joined, left, watch }: GroupChange): void {
    const group = this.#groups.get(name) ?? { members: new Map(), watchers: new Set() };
    const { members, watchers } = group;
    this.#groups.set(name, group);
    const online = joined.filter((id) => !members.has(id));
    for (const id of joined) members.set(id, (members.get(id) ?? new Map()).set(proxy, Infinity));
    for (const id of left) members.get(id)?.delete(proxy);
    if (watch !== undefined) watchers.delete(proxy);
    this.#settle(name, group, online, left);
    if (!watch) return;
    this.#groups.set(name, group);
    watchers.add(proxy);
    this.#tell(proxy, { group: name, whole: true, online: [...members.keys()], offline: [] });
  }

  #lapse(atMs: number): void {
    for (const [name, group] of this.#groups) {
      for (const proxies of group.members.values())
        for (const [proxy, untilMs] of proxies) if (untilMs <= atMs) proxies.delete(proxy);
      this.#settle(name, group, [], [...group.members.keys()]);
    }
  }

  /** Forgets those of `doubtful` whom no proxy has, and tells the watchers. */
  #settle(name: string, { members, watchers }: Group, online: string[], doubtful: string[]): void {
    const offline = doubtful.filter((id) => members.get(id)?.size === 0 && members.delete(id));
    if (members.size + watchers.size === 0) this.#groups.delete(name);
    if (online.length + offline.length === 0) return;
    for (const proxy of watchers) this.#tell(proxy, { group: name, whole: false, online, offline });
  }

  #tell(proxy: string, news: GroupNews): void {
    const waiting = this.#news.get(proxy) ?? [];
    this.#news.set(proxy, waiting);
    waiting.push(news);
  }
}
