import { CloseCode } from '@kiwano/protocol';
import type { Outlet, Session } from '@kiwano/relay';
import type { Allowance } from '../allowance.ts';
import type { Player } from '../roster.ts';
import type { Feed } from './feed.ts';
import type { Outbox } from './outbox.ts';
import { Viewer } from './viewer.ts';

/** Longer than a leave takes to reach the views around it. */
const HIDDEN_MS = 2000;

export interface Carrier {
  feed: Feed;
  outbox: Outbox;
  /** The relay is done with the avatar. */
  removed(seat: Seat, code: number, reason: string): void;
}

/** One avatar of a gateway. To the relay it is a client's socket, which never falls behind. */
export class Seat extends Viewer implements Outlet {
  readonly queuedBytes = 0;
  readonly allowance: Allowance;
  unixMs = 0;
  /** Absent while the join is being decided. */
  player: Player | undefined;
  readonly #carrier: Carrier;
  #session: Session | undefined;
  #settled = false;
  #slot: number | undefined;
  /** What came before the join was answered. */
  #early: Uint8Array[] | undefined = [];

  constructor(number: number, carrier: Carrier, allowance: Allowance) {
    super(number, carrier.feed.union);
    this.#carrier = carrier;
    this.allowance = allowance;
  }

  occupy(player: Player): void {
    const { feed } = this.#carrier;
    const early = this.#early ?? [];
    this.player = player;
    this.#session = player.session;
    this.#slot = feed.union.own(player.session.id);
    this.#early = undefined;
    feed.viewers.add(this);
    for (const record of early) this.takeRecord(record);
  }

  /** `code` says why, if it was not the gateway's wish. One that is replaced lives on, as somebody else's. */
  vacate(code?: number): void {
    const { feed } = this.#carrier;
    this.#settle();
    this.clear();
    feed.viewers.delete(this);
    if (this.#slot !== undefined)
      feed.union.disown(this.#slot, code === CloseCode.replaced ? undefined : performance.now() + HIDDEN_MS);
    this.#slot = undefined;
  }

  takeUpdate(source: Uint8Array, start: number, _end: number, unixMs: number): void {
    this.read(source, start);
    this.#settle();
    this.#carrier.feed.heard(this.#session?.host, unixMs);
  }

  takeRecord(record: Uint8Array): void {
    if (this.#early) this.#early.push(record);
    else this.#carrier.outbox.addFor(this.number, record);
  }

  /** Only a teleport comes this way, alone. */
  write(record: Uint8Array): void {
    this.takeRecord(record.slice());
  }

  close(code: number, reason: string): void {
    this.#carrier.removed(this, code, reason);
  }

  #settle(): void {
    if (this.#settled) return;
    this.#settled = true;
    this.#carrier.feed.settled();
  }
}
