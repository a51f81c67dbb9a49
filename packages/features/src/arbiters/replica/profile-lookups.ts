import type { Clock, Timer } from '@kiwano/runtime/pure';
import type { Lookup, LookupAnswer, Profile } from '../messages.pb.ts';
import type { MemberRoutes, Route } from './member-routes.ts';

/** A proxy that takes longer counts as having none of the ids. */
const PATIENCE_MS = 500;

export interface Findings {
  /** Of those who are online. */
  profiles: Map<string, Profile>;
  /** False if a silent proxy may have one of the others. */
  complete: boolean;
}

interface Pending {
  wanted: number;
  profiles: Map<string, Profile>;
  silent: Set<string>;
  timer: Timer;
  resolve(findings: Findings): void;
}

/** Asks the proxies for avatars' spaces and filters, which they alone have up to date. */
export class ProfileLookups {
  readonly #clock: Clock;
  readonly #routes: MemberRoutes;
  readonly #ask: (route: Route, lookup: Lookup) => string[];
  readonly #pending = new Map<number, Pending>();
  /** The proxies that have had an avatar with a filter, or outside `default`. */
  readonly #divided = new Set<string>();
  #lastTicket = 0;

  /** `ask` returns the proxies that it has sent to. */
  constructor(clock: Clock, routes: MemberRoutes, ask: (route: Route, lookup: Lookup) => string[]) {
    this.#clock = clock;
    this.#routes = routes;
    this.#ask = ask;
  }

  /** In a world without spaces and filters, anybody may share a duty with anybody. */
  areNeededIn(space: string | undefined): boolean {
    return space !== undefined || this.#divided.size > 0;
  }

  noteDivided(proxy: string): void {
    this.#divided.add(proxy);
  }

  /** About a duty's members, and candidates with the proxies that offered them. The ids must differ from each other. */
  async find(duty: string, members: string[], candidates: { id: string; proxy?: string }[] = []): Promise<Findings> {
    const route = await this.#routes.find(duty, members);
    const offering = candidates.flatMap(({ id, proxy }) => [...this.#routes.notedFor(id), ...(proxy ? [proxy] : [])]);
    const ids = [...members, ...candidates.map(({ id }) => id)];
    const found = await this.#look(route && [...new Set([...route, ...offering])], ids);
    const missing = members.filter((id) => !found.profiles.has(id));
    if (!route || !found.complete || missing.length === 0) return found;
    // They have most likely left. But a filter must hold also while the registry lacks a claim.
    const { profiles, complete } = await this.#look(undefined, missing);
    return { profiles: new Map([...found.profiles, ...profiles]), complete };
  }

  answer(proxy: string, { ticket, profiles }: LookupAnswer): void {
    const pending = this.#pending.get(ticket);
    if (!pending) return;
    for (const profile of profiles) pending.profiles.set(profile.id, profile);
    pending.silent.delete(proxy);
    if (pending.silent.size === 0 || pending.profiles.size === pending.wanted) this.#finish(ticket, true);
  }

  proxyDown(proxy: string): void {
    this.#divided.delete(proxy);
  }

  #look(route: Route, ids: string[]): Promise<Findings> {
    this.#lastTicket = (this.#lastTicket % (2 ** 31 - 1)) + 1;
    const ticket = this.#lastTicket;
    return new Promise((resolve) => {
      const silent = new Set(this.#ask(route, { ticket, ids }));
      const timer = this.#clock.after(PATIENCE_MS, () => this.#finish(ticket, false));
      this.#pending.set(ticket, { wanted: ids.length, profiles: new Map(), silent, timer, resolve });
      if (silent.size === 0) this.#finish(ticket, true);
    });
  }

  #finish(ticket: number, complete: boolean): void {
    const { timer, profiles, resolve } = this.#pending.get(ticket) as Pending;
    this.#pending.delete(ticket);
    timer.cancel();
    resolve({ profiles, complete });
  }
}
