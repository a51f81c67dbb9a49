import type { Clock, Timer } from '@kiwano/runtime/pure';
import type { Lookup, LookupAnswer, Profile } from '../messages.pb.ts';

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
  readonly #ask: (lookup: Lookup) => Iterable<string>;
  readonly #pending = new Map<number, Pending>();
  /** The proxies that have had an avatar with a filter, or outside `default`. */
  readonly #divided = new Set<string>();
  #lastTicket = 0;

  /** `ask` sends to every proxy, and returns their ids. */
  constructor(clock: Clock, ask: (lookup: Lookup) => Iterable<string>) {
    this.#clock = clock;
    this.#ask = ask;
  }

  /** In a world without spaces and filters, anybody may share a duty with anybody. */
  areNeededIn(space: string | undefined): boolean {
    return space !== undefined || this.#divided.size > 0;
  }

  noteDivided(proxy: string): void {
    this.#divided.add(proxy);
  }

  /** The ids must differ from each other. */
  find(ids: string[]): Promise<Findings> {
    this.#lastTicket = (this.#lastTicket % (2 ** 31 - 1)) + 1;
    const ticket = this.#lastTicket;
    return new Promise((resolve) => {
      const silent = new Set(this.#ask({ ticket, ids }));
      const timer = this.#clock.after(PATIENCE_MS, () => this.#finish(ticket, false));
      this.#pending.set(ticket, { wanted: ids.length, profiles: new Map(), silent, timer, resolve });
    });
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

  #finish(ticket: number, complete: boolean): void {
    const { timer, profiles, resolve } = this.#pending.get(ticket) as Pending;
    this.#pending.delete(ticket);
    timer.cancel();
    resolve({ profiles, complete });
  }
}
