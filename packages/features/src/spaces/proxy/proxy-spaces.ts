import { DEFAULT_SPACE, type Refusal } from '@kiwano/protocol';
import {
  type LeaveReason,
  type Player,
  type ProxyContext,
  type ProxyFeature,
  RateLimiter,
  type SpaceRequest,
} from '@kiwano/proxy-core';
import { ignoreOutage } from '@kiwano/registry/pure';
import type { SpaceRecord } from '@kiwano/rpc/messages';
import { POLL_MS, recordOf, type SpaceStore } from '../store/space-store.ts';
import { Occupancy } from './occupancy.ts';

const TRAVEL_BURST = 10;
/** A place that no avatar takes up lapses after this. It outlasts two polls. */
const RESERVED_MS = 3 * POLL_MS;

const NO_STORE: Refusal = { code: 'overloaded', message: "the spaces' settings cannot be read", retryAfterMs: 1000 };

type Parts = Pick<ProxyContext, 'settings' | 'clock' | 'meter' | 'registry'>;

/** Lets avatars into spaces, within the limits, and gives the core each space's settings. */
export class ProxySpaces implements ProxyFeature {
  readonly #parts: Parts;
  readonly #store: SpaceStore;
  readonly #occupancy: Occupancy;
  /** By a connection's own limiter, so that leaving and joining again counts too. */
  readonly #travelLimits = new WeakMap<RateLimiter, RateLimiter>();
  #travels = 0;

  constructor(parts: Parts, store: SpaceStore) {
    this.#parts = parts;
    this.#store = store;
    this.#occupancy = new Occupancy(parts, store);
    parts.meter.gauge('kiwano_proxy_spaces', "Spaces that this proxy's avatars are in", () => this.#occupancy.size);
    parts.meter.counter('kiwano_proxy_travels_total', 'Changes of space', () => this.#travels);
  }

  async openSpace({ space, id, limiter }: SpaceRequest): Promise<SpaceRecord | Refusal | undefined> {
    const occupancy = this.#occupancy;
    if (space === DEFAULT_SPACE) {
      // A world without spaces must not wait for the store, or need it at all.
      if (!occupancy.ofDefault) await occupancy.readDefault().catch(ignoreOutage);
      const { revision = 0, settings } = occupancy.ofDefault ?? {};
      if (settings?.maxAvatars === undefined) return revision === 0 ? undefined : recordOf(space, revision, settings);
    }
    const refusal = limiter && this.#overLimit(space, limiter);
    if (refusal) return refusal;
    const reading = await this.#store.enter(space, id, { ttlMs: RESERVED_MS, limited: !!limiter }).catch(ignoreOutage);
    if (!reading) return NO_STORE;
    const [settings] = reading.settings;
    if (reading.admitted) return recordOf(space, reading.revision, settings);
    return { code: 'space_full', message: `the space has ${settings?.maxAvatars} avatars, which is its maxAvatars` };
  }

  joined({ space, id }: Player): void {
    this.#occupancy.add(space, id);
  }

  traveled({ space, id }: Player, from: string): void {
    this.#travels++;
    this.#occupancy.remove(from, id, true);
    this.#occupancy.add(space, id);
  }

  left({ space, id }: Player, reason: LeaveReason): void {
    this.#occupancy.remove(space, id, reason !== 'replaced');
  }

  stop(): Promise<void> {
    return this.#occupancy.stop();
  }

  #overLimit(space: string, limiter: RateLimiter): Refusal | undefined {
    const { settings, clock } = this.#parts;
    const { maxSpaces, travelsPerSecond } = settings;
    if (this.#occupancy.size >= maxSpaces && !this.#occupancy.has(space))
      return {
        code: 'limit_reached',
        message: `this proxy's avatars are in ${maxSpaces} spaces, which is --max-spaces`,
      };
    const rates = { ...settings, messagesPerSecond: travelsPerSecond, messageBurst: TRAVEL_BURST };
    const limit = this.#travelLimits.get(limiter) ?? new RateLimiter(rates, clock);
    this.#travelLimits.set(limiter, limit);
    const refusal = limit.spend(0);
    return refusal && { ...refusal, message: `over the limit of ${travelsPerSecond} travels a second` };
  }
}
