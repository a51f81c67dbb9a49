import type { Point } from '@kiwano/geometry';
import type { Fleet } from './fleet.ts';
import type { Identity } from './identity.ts';
import type { Deed } from './secrecy.ts';

/** Whoever came to a place less than this before a message to it may not be known there yet. */
const SETTLING_MS = 1500;

/** In steps, and hundredths for the radius. */
export type Place = Point & { radius: number };

/** With none of these, it is for the sender's view, or from a performer for everybody. */
export interface Address {
  to?: Identity;
  group?: string;
  place?: Place;
}

/** One message, and who may and must get it. */
export class Letter {
  readonly from: Identity;
  readonly number: number;
  readonly address: Address;
  readonly deed: Deed;
  #acknowledgedMs: number | undefined;
  readonly #fleet: Fleet;

  constructor(fleet: Fleet, from: Identity, address: Address) {
    this.#fleet = fleet;
    this.from = from;
    this.number = ++from.lastMessage;
    this.address = address;
    this.deed = from.login.deed();
    // Groups are world-wide.
    if (address.group) this.deed.spaces = undefined;
  }

  acknowledge() {
    this.#acknowledgedMs = this.#fleet.time.nowMs;
  }

  mayReach(identity: Identity) {
    const { to, group, place } = this.address;
    if (identity === this.from) return false;
    if (place) return identity.everWas((point) => this.#isInPlace(point));
    return group ? identity.everIn(group) : !to || to === identity;
  }

  /** In a world without failures, where everybody is online throughout. */
  mustReach(identity: Identity) {
    const { to, group, place } = this.address;
    if (this.#acknowledgedMs === undefined || !this.mayReach(identity)) return false;
    const { atMs, spaces, visit } = this.deed;
    if (visit.everHiddenFrom(identity.visit)) return false;
    if (group) return identity.alwaysIn(group);
    if (spaces.size > 1 || !identity.trail(atMs)?.every(({ space }) => spaces.has(space))) return false;
    if (!place) return Boolean(to || this.from.featured);
    const trail = identity.trail(atMs - SETTLING_MS, this.#acknowledgedMs);
    return trail?.every((point) => spaces.has(point.space) && this.#isInPlace(point)) ?? false;
  }

  toString() {
    const { to, group, place } = this.address;
    const address = to?.id ?? group ?? JSON.stringify(place) ?? 'all';
    return `${this.from.id}'s message ${this.number} to ${address}, of ${Math.round(this.deed.atMs)} ms,`;
  }

  #isInPlace(point: Point) {
    return this.#fleet.distance(point, this.address.place) <= this.address.place.radius;
  }
}
