import { FrameKind } from '@kiwano/rpc/messages';
import { Change } from '../avatar-table.ts';
import type { ShardState } from '../shard-state.ts';
import { Belief, type Beliefs } from './beliefs.ts';
import { slotOf } from './entry.ts';
import { UpdateBuilder } from './update-builder.ts';

/** As a set of hops, where bit `n` is hop `n`. */
export const EVERY_HOP = -1;

export type SlotTest = (slot: number) => boolean;

/**
 * Writes an update against what one client believes. That is slower than sharing bytes, and is for a client
 * that has just come to this shard, or that gets positions at several rates. A view is a run of `entries`.
 */
export class OwnWriter {
  readonly builder = new UpdateBuilder();
  readonly #shard: ShardState;

  constructor(shard: ShardState) {
    this.#shard = shard;
  }

  /** Who left, by their old places, and who entered. It leaves the beliefs in the order of the new view. */
  membership(entries: Int32Array, start: number, length: number, beliefs: Beliefs, leaves: Int32Array): void {
    const { table, lens } = this.#shard;
    for (const place of leaves) this.builder.leave(place);
    beliefs.remove(leaves);
    for (let place = beliefs.length; place < length; place++) {
      const avatar = table.bySlot[entries[start + place]];
      const neighbor = lens.neighbor(avatar);
      this.builder.enter(neighbor);
      beliefs.push(neighbor, avatar.stateDigest);
    }
  }

  /** Those of `hops`, by place, that have changed. */
  hops(hops: ArrayLike<number>, beliefs: Beliefs): void {
    for (let place = 0; place < beliefs.length; place++) {
      if (hops[place] !== beliefs.hops[place]) this.builder.hop(place, hops[place]);
      beliefs.hops[place] = hops[place];
    }
  }

  /** The moves of those at one of `hops`. */
  moves(entries: Int32Array, start: number, beliefs: Beliefs, hops: number, skips?: SlotTest): void {
    const { table, lens } = this.#shard;
    const { values, length } = beliefs;
    for (let place = 0; place < length; place++) {
      if (((hops >> beliefs.hops[place]) & 1) === 0) continue;
      const other = slotOf(entries[start + place]);
      if (skips?.(other)) continue;
      const avatar = table.bySlot[other];
      const at = Belief.size * place;
      const dx = lens.show(avatar.x) - values[at + Belief.x];
      const dy = lens.show(avatar.y) - values[at + Belief.y];
      const fields =
        (Object.is(values[at + Belief.z], avatar.z) ? 0 : Change.z) |
        (Object.is(values[at + Belief.heading], avatar.heading) ? 0 : Change.heading);
      if (dx === 0 && dy === 0 && fields === 0) continue;
      this.builder.move(place, dx, dy, fields, avatar);
      values[at + Belief.x] += dx;
      values[at + Belief.y] += dy;
      values[at + Belief.z] = avatar.z;
      values[at + Belief.heading] = avatar.heading;
    }
  }

  states(entries: Int32Array, start: number, { values, length }: Beliefs, skips?: SlotTest): void {
    const { table } = this.#shard;
    for (let place = 0; place < length; place++) {
      const other = slotOf(entries[start + place]);
      if (skips?.(other)) continue;
      const avatar = table.bySlot[other];
      if (values[Belief.size * place + Belief.stateDigest] === avatar.stateDigest) continue;
      values[Belief.size * place + Belief.stateDigest] = avatar.stateDigest;
      this.builder.state(place, avatar);
    }
  }

  /** Sends what was written, if anything. */
  finish(slot: number): void {
    const { builder } = this;
    if (builder.sections) builder.moveTo(this.#shard.routes.beginFrame(slot, FrameKind.update, builder.size));
  }
}
