import { FrameKind } from '@kiwano/rpc/messages';
import { Change } from '../avatar-table.ts';
import type { ShardState } from '../shard-state.ts';
import { Belief, type Beliefs } from './beliefs.ts';
import { slotOf } from './entry.ts';
import { Report } from './kernel.ts';
import { UpdateBuilder } from './update-builder.ts';

/** As a set of hops, where bit `n` is hop `n`. */
export const EVERY_HOP = -1;

/**
 * Writes an update against what one client believes. That is slower than sharing bytes, and is for a client
 * that has just come to this shard, or that gets positions at several rates.
 */
export class OwnWriter {
  readonly builder = new UpdateBuilder();
  readonly #shard: ShardState;

  constructor(shard: ShardState) {
    this.#shard = shard;
  }

  /** Who left and entered. It leaves the beliefs in the order of the new view. */
  membership(slot: number, beliefs: Beliefs, member: number): void {
    const { table, views, lens } = this.#shard;
    const { regions } = views.kernel;
    const first = regions.reports[Report.size * member + Report.leavesStart];
    const leaves = regions.leaves.subarray(first, first + regions.reports[Report.size * member + Report.leaveCount]);
    for (const place of leaves) this.builder.leave(place);
    beliefs.remove(leaves);
    for (let place = beliefs.length; place < table.viewLength[slot]; place++) {
      const avatar = table.bySlot[views.entries[table.viewStart[slot] + place]];
      const neighbor = lens.neighbor(avatar);
      this.builder.enter(neighbor);
      beliefs.push(neighbor, avatar.stateDigest);
    }
  }

  /** The moves of those at one of `hops`, unless `withheld`. */
  moves(slot: number, beliefs: Beliefs, hops: number, withheld?: (viewer: number, other: number) => boolean): void {
    const { table, views, lens } = this.#shard;
    const { values, length } = beliefs;
    const start = table.viewStart[slot];
    for (let place = 0; place < length; place++) {
      if (((hops >> beliefs.hops[place]) & 1) === 0) continue;
      const other = slotOf(views.entries[start + place]);
      if (withheld?.(slot, other)) continue;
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

  states(slot: number, { values, length }: Beliefs): void {
    const { table, views } = this.#shard;
    for (let place = 0; place < length; place++) {
      const avatar = table.bySlot[slotOf(views.entries[table.viewStart[slot] + place])];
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
