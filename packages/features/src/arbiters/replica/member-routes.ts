import { ExpiringMap, ignoreOutage, type Registry } from '@kiwano/registry/pure';
import type { Clock } from '@kiwano/runtime/pure';

/** The registry's answer about a duty's member serves for this long. */
const ROUTE_MS = 30_000;

/** Outlasts every answer that the registry gave before the proxy spoke. */
const NOTED_MS = ROUTE_MS + 5000;

/** A registry that takes longer counts as away, and is asked again after `RETRY_MS`. */
const PATIENCE_MS = 250;
const RETRY_MS = 2000;

/** Of each id. One who resumes more often has long left the earlier proxies. */
const MAX_NOTED = 4;

/** Undefined stands for every proxy. */
export type Route = readonly string[] | undefined;

/**
 * Knows which proxies have the members of a duty. The registry is asked once per duty and member. From then on, a member
 * can change proxies only by a resume, of which its new proxy tells every replica.
 */
export class MemberRoutes {
  readonly #clock: Clock;
  readonly #registry: Pick<Registry, 'holderOf'>;
  /** By duty and id. */
  readonly #holders: ExpiringMap<Promise<Route>>;
  /** By id, the proxies that have said they have it, the latest last. */
  readonly #noted: ExpiringMap<string[]>;

  constructor(clock: Clock, registry: Pick<Registry, 'holderOf'>) {
    this.#clock = clock;
    this.#registry = registry;
    this.#holders = new ExpiringMap(clock);
    this.#noted = new ExpiringMap(clock);
  }

  note(id: string, proxy: string): void {
    const others = this.notedFor(id).filter((other) => other !== proxy);
    this.#noted.set(id, [...others, proxy].slice(-MAX_NOTED), NOTED_MS);
  }

  notedFor(id: string): string[] {
    return this.#noted.get(id) ?? [];
  }

  /** It may name a proxy that a member has left, and names a proxy once. */
  async find(duty: string, ids: string[]): Promise<Route> {
    const holders = await Promise.all(ids.map((id) => this.#holderOf(duty, id)));
    if (holders.includes(undefined)) return undefined;
    return [...new Set(ids.flatMap((id, index) => [...(holders[index] ?? []), ...this.notedFor(id)]))];
  }

  #holderOf(duty: string, id: string): Promise<Route> {
    const key = `${duty} ${id}`;
    const known = this.#holders.get(key);
    if (known) return known;
    const asked = this.#ask(id).then((route) => {
      if (!route?.length) this.#holders.set(key, asked, RETRY_MS);
      return route;
    });
    this.#holders.set(key, asked, ROUTE_MS);
    return asked;
  }

  #ask(id: string): Promise<Route> {
    return new Promise((resolve, reject) => {
      const timer = this.#clock.after(PATIENCE_MS, () => resolve(undefined));
      this.#registry
        .holderOf(id)
        .then((proxy) => (proxy === undefined ? [] : [proxy]), ignoreOutage)
        .then(resolve, reject)
        .finally(() => timer.cancel());
    });
  }
}
