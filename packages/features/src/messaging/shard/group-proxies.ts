import type { ShardContext } from '@kiwano/shard-core';

/** A proxy is still named for so long after it has gone to another keeper, until every sender has gone there too. */
const LINGER_MS = 3000;

/** Knows which proxies have a member of each group that this shard keeps. */
export class GroupProxies {
  readonly #time: ShardContext['time'];
  /** By group and proxy, until when the proxy is named. */
  readonly #groups = new Map<string, Map<string, number>>();
  /** Soonest first. */
  readonly #lapses: { group: string; proxy: string; atMs: number }[] = [];

  constructor({ time }: Pick<ShardContext, 'time'>) {
    this.#time = time;
  }

  of(group: string): string[] {
    return [...(this.#groups.get(group)?.keys() ?? [])];
  }

  add(group: string, proxy: string): void {
    this.#groups.set(group, (this.#groups.get(group) ?? new Map<string, number>()).set(proxy, Infinity));
  }

  remove(group: string, proxy: string): void {
    const proxies = this.#groups.get(group);
    if (proxies?.get(proxy) !== Infinity) return;
    const atMs = this.#time.nowMs + LINGER_MS;
    proxies.set(proxy, atMs);
    this.#lapses.push({ group, proxy, atMs });
  }

  proxyDown(proxy: string): void {
    for (const group of this.#groups.keys()) this.remove(group, proxy);
  }

  tick(): void {
    const due = this.#lapses.findIndex(({ atMs }) => atMs > this.#time.nowMs);
    for (const { group, proxy, atMs } of this.#lapses.splice(0, due < 0 ? Infinity : due)) {
      const proxies = this.#groups.get(group);
      if (proxies?.get(proxy) === atMs) proxies.delete(proxy);
      if (proxies?.size === 0) this.#groups.delete(group);
    }
  }
}
