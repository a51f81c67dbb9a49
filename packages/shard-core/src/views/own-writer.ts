import { FrameKind } from '@kiwano/rpc/messages';
import type { ProxyRoutes } from '../hosting/proxy-routes.ts';
import type { AvatarTable } from '../table/avatar-table.ts';
import { Change, MARKS } from '../table/change.ts';
import type { PositionRounder } from '../table/position-rounder.ts';
import { type ClientView, Column } from './client-view.ts';
import { slotOf } from './entry.ts';
import { UpdateBuilder } from './update-builder.ts';

/** As a set of hops, where bit `n` is hop `n`. */
export const EVERY_HOP = -1;

/** Beats leave out one who has jumped, so its hop's turn may have passed. */
const CANNOT_WAIT = MARKS | Change.jumped;

export type SlotTest = (slot: number) => boolean;

interface Parts {
  table: AvatarTable;
  rounder: PositionRounder;
  routes: ProxyRoutes;
}

/**
 * Writes an update against what one client holds. That is slower than sharing bytes, and is for a client
 * that has just come to this shard, or that gets positions at several rates. A view is a run of `entries`.
 */
export class OwnWriter {
  readonly builder = new UpdateBuilder();
  readonly #parts: Parts;

  constructor(parts: Parts) {
    this.#parts = parts;
  }

  /** Who left, by their old places, and who entered. It leaves `clientView` in the order of the new view. */
  membership(
    entries: Int32Array,
    start: number,
    length: number,
    clientView: ClientView,
    leaves: Int32Array,
    toSink: boolean = false,
  ): void {
    const { table, rounder } = this.#parts;
    for (const place of leaves) this.builder.leave(place);
    clientView.remove(leaves);
    for (let place = clientView.length; place < length; place++) {
      const avatar = table.bySlot[slotOf(entries[start + place])];
      const neighbor = rounder.neighbor(avatar);
      this.builder.enter(neighbor, toSink && table.jumpedRecently(avatar.slot));
      // Its `trusted` follows in that section.
      clientView.push(neighbor, avatar.stateDigest, 0);
    }
  }

  /** Those of `hops`, by place, that have changed. */
  hops(hops: ArrayLike<number>, clientView: ClientView): void {
    for (let place = 0; place < clientView.length; place++) {
      if (hops[place] !== clientView.hops[place]) this.builder.hop(place, hops[place]);
      clientView.hops[place] = hops[place];
    }
  }

  /** The moves of those at one of `hops`, and those that cannot wait. */
  moves(
    entries: Int32Array,
    start: number,
    clientView: ClientView,
    hops: number,
    timed: boolean,
    skips?: SlotTest,
  ): void {
    const { table, rounder } = this.#parts;
    const { values, length } = clientView;
    for (let place = 0; place < length; place++) {
      const other = slotOf(entries[start + place]);
      if (((hops >> clientView.hops[place]) & 1) === 0 && (table.changes[other] & CANNOT_WAIT) === 0) continue;
      if (skips?.(other)) continue;
      const avatar = table.bySlot[other];
      const at = Column.size * place;
      const dx = rounder.show(avatar.x) - values[at + Column.x];
      const dy = rounder.show(avatar.y) - values[at + Column.y];
      const fields =
        (Object.is(values[at + Column.z], avatar.z) ? 0 : Change.z) |
        (Object.is(values[at + Column.heading], avatar.heading) ? 0 : Change.heading);
      if (dx === 0 && dy === 0 && fields === 0) continue;
      this.builder.move(place, dx, dy, fields, avatar, timed ? table.timeByteOf(other, clientView.adopted) : undefined);
      values[at + Column.x] += dx;
      values[at + Column.y] += dy;
      values[at + Column.z] = avatar.z;
      values[at + Column.heading] = avatar.heading;
    }
    clientView.adopted = false;
  }

  /**
   * The client takes differences for the first `bases` places, which it holds as they were at the last tick. No digest
   * decides about those: an owner can find two texts with one digest, and a difference to the wrong text is unreadable.
   */
  states(
    entries: Int32Array,
    start: number,
    { values, length }: ClientView,
    skips?: SlotTest,
    bases: number = 0,
  ): void {
    const { table } = this.#parts;
    for (let place = 0; place < length; place++) {
      const other = slotOf(entries[start + place]);
      if (skips?.(other)) continue;
      const avatar = table.bySlot[other];
      const changed = place < bases && table.changes[other] & Change.state;
      if (!changed && values[Column.size * place + Column.stateDigest] === avatar.stateDigest) continue;
      values[Column.size * place + Column.stateDigest] = avatar.stateDigest;
      this.builder.state(place, avatar, changed ? table.stateChanges.shortestOf(avatar) : avatar.state);
    }
  }

  trusted(entries: Int32Array, start: number, { values, length }: ClientView, bases: number = 0): void {
    const { table } = this.#parts;
    for (let place = 0; place < length; place++) {
      const avatar = table.bySlot[slotOf(entries[start + place])];
      const changed = place < bases && table.changes[avatar.slot] & Change.trusted;
      if (!changed && values[Column.size * place + Column.trustedDigest] === avatar.trustedDigest) continue;
      values[Column.size * place + Column.trustedDigest] = avatar.trustedDigest;
      this.builder.trusted(place, avatar, changed ? table.trustedChanges.shortestOf(avatar) : avatar.trusted);
    }
  }

  /** Sends what was written, if anything. */
  finish(slot: number): void {
    const { builder } = this;
    if (builder.sections) builder.moveTo(this.#parts.routes.beginFrame(slot, FrameKind.update, builder.size));
  }
}
