import type { Player } from '@kiwano/proxy-core';
import type { GroupNews } from '../messages.pb.ts';

/** A member who resumes on another proxy, or whose group gets another keeper, is back well within this. */
export const OFFLINE_AFTER_MS = 1500;

type Tell = (watcher: Player, news: { reset?: true; online?: string[]; offline?: string[] }) => void;

/** Who is online in one group, as its watchers on this proxy have been told. */
export class Presence {
  readonly watchers = new Set<Player>();
  readonly #tell: Tell;
  /** Absent until the keeper has answered. */
  #online: Set<string> | undefined;
  /** Oldest first. */
  readonly #missingSinceMs = new Map<string, number>();

  constructor(tell: Tell) {
    this.#tell = tell;
  }

  greet(watcher: Player): void {
    this.watchers.add(watcher);
    if (this.#online) this.#tell(watcher, { reset: true, online: [...this.#online].filter((id) => id !== watcher.id) });
  }

  hear({ whole, online, offline }: GroupNews, nowMs: number): void {
    const known = this.#online;
    if (!known) {
      if (whole) this.#online = new Set(online);
      for (const watcher of this.watchers) this.greet(watcher);
      return;
    }
    for (const id of whole ? known : offline) if (!this.#missingSinceMs.has(id)) this.#missingSinceMs.set(id, nowMs);
    for (const id of online) this.#missingSinceMs.delete(id);
    const newcomers = online.filter((id) => !known.has(id));
    for (const id of newcomers) known.add(id);
    this.#tellAll('online', newcomers);
  }

  /** Returns whether anybody is still missing. */
  expire(nowMs: number): boolean {
    const gone: string[] = [];
    for (const [id, sinceMs] of this.#missingSinceMs) {
      if (nowMs - sinceMs < OFFLINE_AFTER_MS) break;
      this.#missingSinceMs.delete(id);
      if (this.#online?.delete(id)) gone.push(id);
    }
    this.#tellAll('offline', gone);
    return this.#missingSinceMs.size > 0;
  }

  #tellAll(field: 'online' | 'offline', ids: string[]): void {
    for (const watcher of ids.length > 0 ? this.watchers : []) {
      const others = ids.filter((id) => id !== watcher.id);
      if (others.length > 0) this.#tell(watcher, { [field]: others });
    }
  }
}
