import { CloseCode, type Ref, type Refusal, replyRecord, ServerRecord } from '@kiwano/protocol';
import {
  NO_HOST,
  type Outlet,
  type Player,
  type Sessions,
  type SinkMember,
  type ViewChannel,
} from '@kiwano/proxy-core';
import type { GatewayView } from './gateway-view.ts';
import type { Outbox } from './outbox.ts';

/** Longer than a leave takes to reach the views around it. */
const HIDDEN_MS = 2000;

/** As many as any other requests that wait for a shard. */
const MAX_VIEW_ASKS = 128;

export interface AvatarOwner {
  sink: number;
  sessions: Sessions;
  view: GatewayView;
  outbox: Outbox;
  /** The proxy is done with the avatar. */
  removed(avatar: GatewayAvatar, code: number, reason: string): void;
}

/** One avatar of a gateway. To the core it is a client's socket, which never falls behind. */
export class GatewayAvatar implements Outlet, SinkMember {
  readonly number: number;
  readonly member: SinkMember = this;
  readonly queuedBytes = 0;
  unixMs = 0;
  /** Absent while the join is being decided. */
  player: Player | undefined;
  readonly #owner: AvatarOwner;
  /** The `view` requests that the shard's next answer is for. */
  readonly #viewRefs: (Ref | undefined)[] = [];
  #settled = false;
  #slot: number | undefined;
  /** What came before the join was answered. */
  #early: Uint8Array[] | undefined = [];

  constructor(number: number, owner: AvatarOwner) {
    this.number = number;
    this.#owner = owner;
  }

  get sink(): number {
    return this.#owner.sink;
  }

  get channel(): ViewChannel {
    return this.#owner.view;
  }

  occupy(player: Player): void {
    const { view } = this.#owner;
    const early = this.#early ?? [];
    this.player = player;
    this.#slot = view.union.own(player.session.id);
    this.#early = undefined;
    for (const record of early) this.takeRecord(record);
  }

  /** `code` says why, if it was not the gateway's wish. One that is replaced lives on, as somebody else's. */
  vacate(code?: number): void {
    const { view } = this.#owner;
    this.#settle();
    this.takeView([]);
    view.arrived(this);
    if (this.#slot !== undefined)
      view.union.disown(
        this.#slot,
        code === CloseCode.replaced ? undefined : this.#owner.sessions.time.nowMs + HIDDEN_MS,
      );
    this.#slot = undefined;
  }

  askView(ref: Ref | undefined): Refusal | undefined {
    if (this.#viewRefs.length === MAX_VIEW_ASKS) return NO_HOST;
    if (this.#viewRefs.push(ref) === 1) this.#askShard();
    return undefined;
  }

  takeView(ids: string[]): void {
    const { view, outbox } = this.#owner;
    for (const ref of this.#viewRefs.splice(0))
      view.afterUpdate(() => outbox.add(replyRecord({ type: 'view', ref, avatar: this.number, ids })));
  }

  included(): void {
    this.#settle();
    this.#owner.view.arrived(this);
    if (this.#viewRefs.length > 0) this.#askShard();
  }

  excluded(): void {
    this.#owner.view.departed(this);
  }

  takeRecord(record: Uint8Array): void {
    if (this.#early) this.#early.push(record);
    else this.#owner.outbox.addFor(this.number, record);
  }

  takeMail(record: Uint8Array): void {
    const space = this.player?.space;
    this.#owner.view.afterUpdate(() => {
      if (this.player?.space === space || record[0] === ServerRecord.groupMessage) this.takeRecord(record);
    });
  }

  mailSent(): Promise<void> {
    return this.#owner.view.sent();
  }

  /** Only a teleport or a travel's `ack` comes this way, alone. */
  write(record: Uint8Array): void {
    this.takeRecord(record.slice());
  }

  close(code: number, reason: string): void {
    this.#owner.removed(this, code, reason);
  }

  #askShard(): void {
    if (this.player) this.#owner.sessions.askView(this.player.session);
  }

  #settle(): void {
    if (this.#settled) return;
    this.#settled = true;
    this.#owner.view.settled();
  }
}
