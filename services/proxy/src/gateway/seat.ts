import type { Screen } from '@kiwano/objects';
import { CloseCode, type Ref, type Refusal, replyRecord } from '@kiwano/protocol';
import type { Carriage, Outlet, Relay } from '@kiwano/relay';
import type { Allowance } from '../allowance.ts';
import type { Player } from '../roster.ts';
import { NO_HOST } from '../send.ts';
import type { Feed } from './feed.ts';
import type { Outbox } from './outbox.ts';

/** Longer than a leave takes to reach the views around it. */
const HIDDEN_MS = 2000;

/** As many as any other requests that wait for a shard. */
const MAX_VIEW_ASKS = 128;

export interface Vehicle {
  /** Its number as a carrier. */
  number: number;
  relay: Relay;
  feed: Feed;
  outbox: Outbox;
  /** The relay is done with the avatar. */
  removed(seat: Seat, code: number, reason: string): void;
}

/** One avatar of a gateway. To the relay it is a client's socket, which never falls behind. */
export class Seat implements Outlet, Carriage {
  readonly number: number;
  readonly carriage: Carriage = this;
  readonly queuedBytes = 0;
  readonly allowance: Allowance;
  unixMs = 0;
  /** Absent while the join is being decided. */
  player: Player | undefined;
  readonly #vehicle: Vehicle;
  /** The `view` requests that the shard's next answer is for. */
  readonly #viewRefs: (Ref | undefined)[] = [];
  #settled = false;
  #slot: number | undefined;
  /** What came before the join was answered. */
  #early: Uint8Array[] | undefined = [];

  constructor(number: number, vehicle: Vehicle, allowance: Allowance) {
    this.number = number;
    this.#vehicle = vehicle;
    this.allowance = allowance;
  }

  get carrier(): number {
    return this.#vehicle.number;
  }

  get screen(): Screen {
    return this.#vehicle.feed;
  }

  occupy(player: Player): void {
    const { feed } = this.#vehicle;
    const early = this.#early ?? [];
    this.player = player;
    this.#slot = feed.union.own(player.session.id);
    this.#early = undefined;
    for (const record of early) this.takeRecord(record);
  }

  /** `code` says why, if it was not the gateway's wish. One that is replaced lives on, as somebody else's. */
  vacate(code?: number): void {
    const { feed } = this.#vehicle;
    this.#settle();
    this.takeView([]);
    feed.arrived(this);
    if (this.#slot !== undefined)
      feed.union.disown(this.#slot, code === CloseCode.replaced ? undefined : performance.now() + HIDDEN_MS);
    this.#slot = undefined;
  }

  askView(ref: Ref | undefined): Refusal | undefined {
    if (this.#viewRefs.length === MAX_VIEW_ASKS) return NO_HOST;
    if (this.#viewRefs.push(ref) === 1) this.#askShard();
    return undefined;
  }

  takeView(ids: string[]): void {
    const { feed, outbox } = this.#vehicle;
    for (const ref of this.#viewRefs.splice(0))
      feed.afterUpdate(() => outbox.add(replyRecord({ type: 'view', ref, avatar: this.number, ids })));
  }

  included(): void {
    this.#settle();
    this.#vehicle.feed.arrived(this);
    if (this.#viewRefs.length > 0) this.#askShard();
  }

  excluded(): void {
    this.#vehicle.feed.departed(this);
  }

  takeRecord(record: Uint8Array): void {
    if (this.#early) this.#early.push(record);
    else this.#vehicle.outbox.addFor(this.number, record);
  }

  /** Only a teleport comes this way, alone. */
  write(record: Uint8Array): void {
    this.takeRecord(record.slice());
  }

  close(code: number, reason: string): void {
    this.#vehicle.removed(this, code, reason);
  }

  #askShard(): void {
    if (this.player) this.#vehicle.relay.askView(this.player.session);
  }

  #settle(): void {
    if (this.#settled) return;
    this.#settled = true;
    this.#vehicle.feed.settled();
  }
}
