import { LONGEST_STRIDE_MS, type Point, STEPS_PER_DEGREE, TIME_STEP_MS } from '@kiwano/protocol';
import { ageOfStamp } from '@kiwano/rpc/messages';
import { type Avatar, type AvatarTable, Change, type ShardContext } from '@kiwano/shard-core';
import { MAX_AGO_MS } from '../limits.ts';

/** A copy of the table's columns, which costs a tick far less than a record for each avatar would. */
interface Snapshot {
  atMs: number;
  x: Float64Array;
  y: Float64Array;
  changes: Uint16Array;
  stamp: Uint16Array;
  nowStamp: number;
  bySlot: Avatar[];
  /** If the table was sorted before the next snapshot: for each new slot, the old one. */
  oldSlots?: Int32Array;
}

/** Adding 0 turns -0 into 0. */
const whole = (steps: number): number => Math.round(steps) + 0;

function copyInto<Column extends Float64Array | Uint16Array>(
  old: Column | undefined,
  column: Column,
  size: number,
): Column {
  if (old?.length !== column.length) return column.slice() as Column;
  old.set(column.subarray(0, size));
  return old;
}

/** Where the avatars that a shard knows were at each tick of the last second. */
export class PositionHistory {
  readonly #table: AvatarTable;
  /** A step of more than this has gone round the sphere's seam. */
  readonly #longestStep: number;
  readonly #tickMs: number;
  /** Newest first. */
  readonly #snapshots: Snapshot[] = [];

  constructor(table: AvatarTable, { geometry, tickHz }: Pick<ShardContext['settings'], 'geometry' | 'tickHz'>) {
    this.#tickMs = 1000 / tickHz;
    this.#table = table;
    this.#longestStep = geometry === 'sphere' ? 180 * STEPS_PER_DEGREE : Number.POSITIVE_INFINITY;
  }

  record(nowMs: number): void {
    const snapshots = this.#snapshots;
    const { x, y, changes, stamp, nowStamp, bySlot, size } = this.#table;
    let old: Snapshot | undefined;
    while (snapshots.length > 1 && snapshots[snapshots.length - 2].atMs <= nowMs - MAX_AGO_MS) old = snapshots.pop();
    snapshots.unshift({
      atMs: nowMs,
      x: copyInto(old?.x, x, size),
      y: copyInto(old?.y, y, size),
      changes: copyInto(old?.changes, changes, size),
      stamp: copyInto(old?.stamp, stamp, size),
      nowStamp,
      bySlot: bySlot.slice(0, size),
    });
  }

  /** A tick sorts the table at most once, and then records. */
  renumber(newSlots: Int32Array): void {
    const [newest] = this.#snapshots;
    if (!newest) return;
    const { bySlot, size } = this.#table;
    newest.oldSlots = new Int32Array(size);
    // An empty slot has no new number.
    for (let slot = 0; slot < newSlots.length; slot++)
      if (bySlot[newSlots[slot]] === newest.bySlot[slot]) newest.oldSlots[newSlots[slot]] = slot;
  }

  /** In steps, between two moves by their own times, as a client draws it. Before the avatar was known, its first position. */
  positionAt(avatar: Avatar, atMs: number): Point {
    let { slot } = avatar;
    let earlier = { x: avatar.x, y: avatar.y, atMs: Number.NEGATIVE_INFINITY };
    let later: (Point & { atMs: number; jump: boolean }) | undefined;
    for (const snapshot of this.#snapshots) {
      slot = snapshot.oldSlots?.[slot] ?? slot;
      if (snapshot.bySlot[slot] !== avatar) break;
      const changes = snapshot.changes[slot];
      earlier = { x: whole(snapshot.x[slot]), y: whole(snapshot.y[slot]), atMs: Number.NEGATIVE_INFINITY };
      if (!(changes & Change.moved)) continue;
      earlier.atMs = snapshot.atMs - TIME_STEP_MS * Math.max(0, ageOfStamp(snapshot.stamp[slot], snapshot.nowStamp));
      if (earlier.atMs <= atMs) break;
      later = { ...earlier, jump: (changes & Change.jumpMark) !== 0 };
    }
    const { x, y } = earlier;
    if (!later || later.jump || later.atMs === earlier.atMs || Math.abs(later.x - x) > this.#longestStep)
      return { x, y };
    const startMs = later.atMs - earlier.atMs > LONGEST_STRIDE_MS ? later.atMs - this.#tickMs : earlier.atMs;
    const share = Math.max(0, (atMs - startMs) / (later.atMs - startMs));
    return { x: whole(x + share * (later.x - x)), y: whole(y + share * (later.y - y)) };
  }
}
