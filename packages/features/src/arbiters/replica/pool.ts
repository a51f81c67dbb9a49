import type { Geometry, Point } from '@kiwano/geometry';
import type { Clock } from '@kiwano/runtime/pure';
import type { Offer } from '../messages.pb.ts';
import { Field } from '../selection/field.ts';
import { centerOf } from '../selection/map.ts';
import { bySpace } from '../selection/profiles.ts';
import { type CallForHelp, callsForHelp, MAX_CALLS } from '../selection/roaming.ts';

/** A space's triangulation is built when a request needs it, and serves for this long. */
const FIELD_MS = 500;

/** A request that found nobody calls for help for this long. */
const REFUSAL_MS = 3000;
const MAX_REFUSALS = 4096;

/** Its `used` includes the `reserved` duties, which the ledger has yet to decide on. */
export type Entry = Offer & { proxy: string; reserved: number };

/** Where a duty was asked for. */
export type Origin = Point & { space?: string };

/** The candidates that the proxies have offered to this replica. */
export class Pool {
  readonly entries = new Map<string, Entry>();
  /** The middle of its area. It follows the candidates in that area, so the replicas spread over the crowd. */
  site: Point | undefined;
  readonly random: () => number;
  readonly #clock: Clock;
  readonly #geometry: Geometry;
  /** By proxy, its last offers. */
  readonly #offers = new Map<string, Offer[]>();
  #fields:
    | { entries: Map<string | undefined, Entry[]>; built: Map<string | undefined, Field>; atMs: number }
    | undefined;
  #refusals: (Origin & { atMs: number })[] = [];

  constructor(geometry: Geometry, clock: Clock, random: () => number) {
    this.#clock = clock;
    this.random = random;
    this.#geometry = geometry;
  }

  field(space?: string): Field {
    if (!this.#fields || this.#clock.nowMs() - this.#fields.atMs >= FIELD_MS)
      this.#fields = { entries: bySpace(this.entries.values()), built: new Map(), atMs: this.#clock.nowMs() };
    const { entries, built } = this.#fields;
    const field = built.get(space) ?? new Field(entries.get(space) ?? [], this.#geometry);
    built.set(space, field);
    return field;
  }

  /** Only a candidate's proxy hears of all its duties, so its count holds. If that is a moment old, the ledger still says no. */
  offer(proxy: string, offers: Offer[]): void {
    const offered = new Set(offers.map(({ id }) => id));
    for (const { id } of this.#offers.get(proxy) ?? [])
      if (!offered.has(id) && this.entries.get(id)?.proxy === proxy) this.remove(id);
    if (offers.length > 0) this.#offers.set(proxy, offers);
    else this.#offers.delete(proxy);
    for (const offer of offers) {
      const entry = this.entries.get(offer.id) ?? { ...offer, proxy, reserved: 0 };
      this.entries.set(
        offer.id,
        Object.assign(entry, offer, { proxy, space: offer.space, used: offer.used + entry.reserved }),
      );
    }
  }

  /** Whether a proxy has a roaming server, or a candidate in this replica's area. */
  concerns(proxy: string): boolean {
    return this.#offers.get(proxy)?.some(({ own, roaming }) => own || roaming) ?? false;
  }

  /** It may still be in the triangulation, where it now has no room. */
  remove(id: string): void {
    const entry = this.entries.get(id);
    if (entry) entry.capacity = 0;
    this.entries.delete(id);
  }

  /** Counts a duty while the ledger decides, or all requests of a moment would run to the same arbiter. */
  reserve(id: string): (outcome: 'given' | 'full' | 'failed') => void {
    const entry = this.entries.get(id);
    if (!entry) return () => {};
    entry.reserved++;
    entry.used++;
    return (outcome) => {
      entry.reserved--;
      if (outcome === 'full') entry.used = entry.capacity + entry.reserved;
      else if (outcome === 'failed') entry.used--;
    };
  }

  /** One of its duties has ended, or moved on. */
  relieve(id: string): void {
    const entry = this.entries.get(id);
    if (entry && entry.used > entry.reserved) entry.used--;
  }

  noteRefusal({ x, y, space }: Origin): void {
    if (this.#refusals.length < MAX_REFUSALS) this.#refusals.push({ x, y, space, atMs: this.#clock.nowMs() });
  }

  /** Moves the site, and says where help is needed. */
  survey(): CallForHelp[] {
    const all = [...this.entries.values()];
    const own = all.filter(({ own, roaming }) => own && !roaming);
    // A replica without an area starts one at any candidate that it knows.
    this.site = own.length > 0 ? centerOf(own, this.#geometry) : all[Math.floor(this.random() * all.length)];
    this.#refusals = this.#refusals.filter(({ atMs }) => this.#clock.nowMs() - atMs < REFUSAL_MS);
    const [candidates, refusals] = [bySpace(own), bySpace(this.#refusals)];
    const inUse = new Set([...own.filter(({ used }) => used > 0), ...this.#refusals].map(({ space }) => space));
    const calls = [...inUse].flatMap((space) =>
      callsForHelp(candidates.get(space) ?? [], refusals.get(space) ?? [], this.#geometry).map((call) => ({
        ...call,
        space,
      })),
    );
    return calls.sort((a, b) => b.weight - a.weight).slice(0, MAX_CALLS);
  }
}
