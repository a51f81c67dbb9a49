import { offsetX, offsetY, type Points, SLOT_BITS, spatialOrder } from '@kiwano/geometry';
import { timeByte } from '@kiwano/protocol';
import { type AvatarRecord, ageOfStamp, RECENT_JUMP_MS, type StepPose, type Traits } from '@kiwano/rpc/messages';
import type { Space, Spaces } from '../spaces/space.ts';
import { Avatar } from './avatar.ts';
import { Change, MARKS } from './change.ts';
import { COLUMNS, type Column, type Columns, gather, groupBySpace } from './columns.ts';
import { JsonChanges } from './json-changes.ts';

/** Values of the `owner` column that are not the index of a peer. */
export const HOSTED = 0;
export const NOBODY = -1;
/** The `feed` of an avatar that no peer keeps up to date. */
export const NO_FEED = 0;

const MAX_SLOTS = 2 ** SLOT_BITS;

/**
 * Every avatar that a shard knows, hosted or not. What the tick reads lies in columns by slot, and slots are
 * kept roughly in spatial order. A removed avatar keeps its slot until the tick has told its viewers.
 */
export class AvatarTable implements Points, Columns {
  /** In steps, with the tie-break offset. NaN in an empty slot. */
  x = new Float64Array(0);
  y = new Float64Array(0);
  /** NaN if it was never set. */
  z = new Float64Array(0);
  heading = new Float64Array(0);
  /** The position at the last tick, which every client that sees the avatar has. */
  shownX = new Float64Array(0);
  shownY = new Float64Array(0);
  owner = new Int16Array(0);
  /** The index of its space, and its place in that space's `slots`. */
  space = new Int32Array(0);
  placeInSpace = new Int32Array(0);
  /** For the near rule: the squared length within which its host counts others as near to it. 0 until that is known. */
  reach = new Float64Array(0);
  /** The peer and handle that keep it up to date. One that has none, and is not hosted, is unconfirmed. */
  feed = new Float64Array(0);
  /** The time of the position. */
  stamp = new Uint16Array(0);
  /** Until then, by `nowMs`, its last jump is recent. */
  jumpEndsMs = new Float64Array(0);
  /** `Change` bits since the last tick, and since peers were last told. */
  changes = new Uint16Array(0);
  unsent = new Uint16Array(0);
  /** Where `EntryCache` keeps it, or 0. */
  entryAt = new Int32Array(0);

  // The rest is for hosted avatars only.
  viewStart = new Int32Array(0);
  viewLength = new Int32Array(0);
  viewRoom = new Int32Array(0);
  firstInView = new Int32Array(0);
  /** Its client is not in step with `shownX`, as it has just come here or is owed a reset. */
  needsCatchUp = new Uint8Array(0);
  /** 1 if its client gets the time of each move. */
  timed = new Uint8Array(0);
  /** 1 if its client takes a changed `state` or `trusted` as a difference. */
  differences = new Uint8Array(0);
  route = new Uint16Array(0);
  session = new Uint32Array(0);
  /** 0 unless its view goes to a sink. */
  sink = new Uint32Array(0);
  insertion = new Uint32Array(0);
  lastFrame = new Uint32Array(0);
  lastInput = new Uint32Array(0);
  /** 1 while its `hosting` has `earlyInputs`. */
  hasEarlyInputs = new Uint8Array(0);
  /** Transfers made to tidy a border since it last moved. */
  corrections = new Uint8Array(0);
  /** The squared length of its last move. */
  squaredStep = new Float64Array(0);

  size = 0;
  hostedCount = 0;
  /** The time of the tick or beat in hand. */
  nowStamp = 0;
  nowMs = 0;
  /** Holds stale entries in empty slots. */
  bySlot: Avatar[] = [];
  /** The slots with `changes`. */
  changed: number[] = [];
  /** Whether any hosted avatar changed, or stopped being hosted, since peers were last told. */
  anyUnsent = false;
  /** Whether any point came, went or moved since the last tick. */
  geometryChanged = false;
  /** Whether views or borders must be computed again, though no avatar has changed. */
  viewsStale = false;
  /** Whether a hosted avatar's `reach` has changed since peers were last told. */
  anyReachUnsent = false;
  /** How far the slots have strayed from spatial order, in avatars that are out of place. */
  disorder = 0;

  /** Whether a sink has lost an avatar since the last tick. A transfer alone marks no change. */
  sinkLostAvatar = false;
  /** Those that are left out of the triangulation. Every peer gets them, and they count as no load. */
  readonly unlinked = new Set<Avatar>();
  /** Those that are neither hosted nor kept up to date by their host. */
  readonly unconfirmed = new Set<Avatar>();

  readonly withAttributes = new Set<Avatar>();
  readonly withHostAttributes = new Set<Avatar>();
  /** Whether any avatar has ever had a `trusted`. */
  anyTrusted = false;
  /** Whether any hosted avatar's client has ever asked for differences. */
  anyDifferences = false;
  readonly stateChanges = new JsonChanges('state');
  readonly trustedChanges = new JsonChanges('trusted');
  readonly spaces: Spaces;
  readonly #byId = new Map<string, Avatar>();
  #free: number[] = [];
  #removed: number[] = [];
  #steps = 0;

  constructor(spaces: Spaces) {
    this.spaces = spaces;
  }

  get count(): number {
    return this.#byId.size;
  }

  get(id: string): Avatar | undefined {
    return this.#byId.get(id);
  }

  all(): Iterable<Avatar> {
    return this.#byId.values();
  }

  hostedSlots(): Int32Array {
    const slots = new Int32Array(this.hostedCount);
    const { owner, size } = this;
    for (let slot = 0, count = 0; slot < size; slot++) if (owner[slot] === HOSTED) slots[count++] = slot;
    return slots;
  }

  hostedSlotsIn({ slots }: Space): Int32Array {
    if (this.spaces.size === 1) return this.hostedSlots();
    return Int32Array.from(slots.filter((slot) => this.owner[slot] === HOSTED));
  }

  /** How many unlinked avatars have this value in the `owner` column. */
  countUnlinked(owner: number): number {
    let count = 0;
    for (const { slot } of this.unlinked) count += Number(this.owner[slot] === owner);
    return count;
  }

  hostedUnlinkedSlots(): number[] {
    return [...this.unlinked].filter(({ hosting }) => hosting).map(({ slot }) => slot);
  }

  /** The avatar is about to be hosted here or forgotten, so no other shard's word on it is expected. */
  stopFollowing(avatar: Avatar): void {
    this.feed[avatar.slot] = NO_FEED;
    this.unconfirmed.delete(avatar);
  }

  /** Adds an avatar, or makes a known one match the record. In another space it is a new avatar, whom no old view holds. */
  put(record: AvatarRecord): Avatar {
    const space = this.spaces.ensure(record.space);
    const known = this.#byId.get(record.id);
    if (known && known.space !== space) this.remove(known);
    const avatar = known?.space === space ? known : this.#add(record, space);
    const sameLogin = avatar.connection === record.connection;
    const jumped = sameLogin ? record.jumps > avatar.jumps : record.x !== avatar.x || record.y !== avatar.y;
    this.mark(avatar.slot, Change.epoch | (jumped ? Change.jumped : 0) | this.#marksOf(record, avatar));
    this.stamp[avatar.slot] = record.stamp ?? 0;
    avatar.connection = record.connection;
    avatar.insertion = record.insertion;
    avatar.transfer = record.transfer;
    avatar.host = record.host;
    avatar.proxy = record.proxy;
    avatar.session = record.session;
    avatar.sink = record.sink;
    avatar.jumps = record.jumps;
    this.reach[avatar.slot] = record.reach ?? 0;
    this.setTraits(avatar, record);
    this.move(avatar.slot, record, Change.z | Change.heading);
    this.setState(avatar, record.state);
    return avatar;
  }

  /** `fields` says whether the pose's `z` and `heading` count. */
  move(slot: number, pose: StepPose, fields: number): void {
    const dx = pose.x - Math.floor(this.x[slot] + 0.5);
    const dy = pose.y - Math.floor(this.y[slot] + 0.5);
    this.place(slot, this.x[slot] + dx, this.y[slot] + dy);
    if (fields & Change.z) this.#set(this.z, slot, pose.z, Change.z);
    if (fields & Change.heading) this.#set(this.heading, slot, pose.heading, Change.heading);
  }

  /** With the offset. */
  place(slot: number, x: number, y: number): void {
    if (x === this.x[slot] && y === this.y[slot]) return;
    this.x[slot] = x;
    this.y[slot] = y;
    this.geometryChanged = true;
    this.#steps++;
    this.mark(slot, Change.moved);
  }

  /** What ends a slot's move for those who get times. With `afterGap`, the viewer may have missed a mark. */
  timeByteOf(slot: number, afterGap: boolean = false): number {
    const jump = afterGap ? this.jumpedRecently(slot) : (this.changes[slot] & Change.jumpMark) !== 0;
    return timeByte(ageOfStamp(this.stamp[slot], this.nowStamp), jump);
  }

  jumpedRecently(slot: number): boolean {
    return (this.changes[slot] & Change.jumpMark) !== 0 || this.nowMs < this.jumpEndsMs[slot];
  }

  noteJump(slot: number): void {
    this.jumpEndsMs[slot] = this.nowMs + RECENT_JUMP_MS;
  }

  setState(avatar: Avatar, state: Uint8Array): void {
    const before = avatar.state;
    if (!avatar.replaceState(state)) return;
    this.stateChanges.note(avatar, before);
    this.mark(avatar.slot, Change.state);
  }

  setTraits(avatar: Avatar, { unlinked, background, attributes, trusted, standby }: Traits): void {
    if (avatar.unlinked !== unlinked) this.#setUnlinked(avatar, unlinked);
    avatar.background = background;
    avatar.standby = standby;
    avatar.replaceAttributes(attributes);
    if (attributes !== undefined) this.withAttributes.add(avatar);
    else if (this.withAttributes.size > 0) this.withAttributes.delete(avatar);
    if (trusted) this.anyTrusted = true;
    this.mark(avatar.slot, Change.epoch);
    const before = avatar.trusted;
    if (!avatar.replaceTrusted(trusted)) return;
    this.trustedChanges.note(avatar, before);
    this.mark(avatar.slot, Change.trusted);
  }

  setOwner(slot: number, owner: number): void {
    if (owner === HOSTED || this.owner[slot] === HOSTED) this.anyUnsent = true;
    const gained = Number(owner === HOSTED) - Number(this.owner[slot] === HOSTED);
    this.owner[slot] = owner;
    if (gained === 0) return;
    const space = this.spaces.byIndex[this.space[slot]];
    this.hostedCount += gained;
    space.hostedCount += gained;
    if (space.hostedCount <= 1 && !space.isDefault) this.spaces.hostingChanged.add(space);
  }

  mark(slot: number, change: number): void {
    if (this.changes[slot] === 0) this.changed.push(slot);
    this.changes[slot] |= change;
    this.unsent[slot] |= change;
    if (this.owner[slot] === HOSTED) this.anyUnsent = true;
  }

  remove(avatar: Avatar): void {
    const { slots } = avatar.space;
    const last = slots.pop() as number;
    if (last !== avatar.slot) {
      this.placeInSpace[last] = this.placeInSpace[avatar.slot];
      slots[this.placeInSpace[last]] = last;
    }
    this.stopFollowing(avatar);
    this.#byId.delete(avatar.id);
    this.withAttributes.delete(avatar);
    if (avatar.unlinked) this.unlinked.delete(avatar);
    this.#removed.push(avatar.slot);
    avatar.keepPose();
    this.x[avatar.slot] = Number.NaN;
    this.setOwner(avatar.slot, NOBODY);
    this.mark(avatar.slot, Change.gone);
    this.geometryChanged = true;
  }

  /** Clients have been sent every change. */
  markShown(): void {
    for (const slot of this.changed) {
      this.shownX[slot] = this.x[slot];
      this.shownY[slot] = this.y[slot];
      if (this.changes[slot] & Change.jumpMark) this.noteJump(slot);
      this.changes[slot] = 0;
    }
    this.changed.length = 0;
    // A walker strays from its place in the order within some dozens of steps, or more if they are frequent and short.
    this.disorder += Math.min(this.#steps, this.size / 5) / 64;
    this.#steps = 0;
    this.stateChanges.clear();
    this.trustedChanges.clear();
    this.geometryChanged = this.sinkLostAvatar = this.viewsStale = false;
  }

  /** Peers have been told every change. */
  markSent(): void {
    this.unsent.fill(0);
    this.anyUnsent = this.anyReachUnsent = false;
  }

  /** No view or border refers to removed avatars any more. */
  freeRemovedSlots(): void {
    for (const slot of this.#removed) {
      this.#free.push(slot);
      this.spaces.dropIfEmpty(this.bySlot[slot].space);
    }
    this.#removed.length = 0;
  }

  /** Puts the slots in order of space and place, and returns each old slot's new one. */
  sort(): Int32Array {
    const live = spatialOrder(this);
    if (this.spaces.size > 1) groupBySpace(live, this.space, this.spaces.byIndex.length);
    const order = new Int32Array(live.length + this.#removed.length);
    order.set(live);
    order.set(this.#removed, live.length);
    const newSlots = new Int32Array(this.size);
    const bySlot: Avatar[] = [];
    for (let slot = 0; slot < order.length; slot++) {
      newSlots[order[slot]] = slot;
      bySlot.push(this.bySlot[order[slot]]);
      bySlot[slot].slot = slot;
    }
    this.#reallocate(order.length, (from, to) => gather(from, to, order));
    this.bySlot = bySlot;
    for (const { slots } of this.spaces.all()) slots.length = 0;
    for (let slot = 0; slot < live.length; slot++) this.placeInSpace[slot] = bySlot[slot].space.slots.push(slot) - 1;
    this.changed = this.changed.map((slot) => newSlots[slot]);
    this.#removed = this.#removed.map((slot) => newSlots[slot]);
    this.#free = [];
    this.size = order.length;
    this.disorder = 0;
    return newSlots;
  }

  /** A recent jump is marked again unless its host has kept this shard up to date all along. */
  #marksOf(record: AvatarRecord, avatar: Avatar): number {
    const { marks = 0 } = record;
    if (!(marks & Change.recentJump)) return marks;
    const followed = this.feed[avatar.slot] !== NO_FEED && record.host === avatar.host;
    return (marks & MARKS) | (followed ? 0 : Change.jumpMark);
  }

  #add(record: AvatarRecord, space: Space): Avatar {
    const avatar = new Avatar(record.id, this.#free.pop() ?? this.#appendSlot(), space, this);
    const { slot } = avatar;
    this.#byId.set(avatar.id, avatar);
    this.bySlot[slot] = avatar;
    this.shownX[slot] = this.x[slot] = record.x + offsetX(avatar.id);
    this.shownY[slot] = this.y[slot] = record.y + offsetY(avatar.id);
    this.z[slot] = this.heading[slot] = Number.NaN;
    this.jumpEndsMs[slot] = 0;
    this.geometryChanged = true;
    this.owner[slot] = NOBODY;
    this.space[slot] = space.index;
    this.placeInSpace[slot] = space.slots.push(slot) - 1;
    this.disorder++;
    return avatar;
  }

  #setUnlinked(avatar: Avatar, unlinked: boolean | undefined): void {
    avatar.unlinked = unlinked;
    if (unlinked) this.unlinked.add(avatar);
    else this.unlinked.delete(avatar);
    this.geometryChanged = true;
  }

  #set(column: Float64Array, slot: number, value: number, change: number): void {
    if (Object.is(value, column[slot])) return;
    column[slot] = value;
    this.mark(slot, change);
  }

  #appendSlot(): number {
    if (this.size === MAX_SLOTS) throw new Error(`a shard cannot know more than ${MAX_SLOTS} avatars`);
    if (this.size === this.x.length) this.#reallocate(this.size, (from, to) => to.set(from));
    return this.size++;
  }

  #reallocate(count: number, copy: (from: Column, to: Column) => void): void {
    for (const name of Object.keys(COLUMNS) as (keyof Columns)[]) {
      const column = new COLUMNS[name](count + (count >> 2) + 64);
      copy(this[name], column);
      (this as Record<keyof Columns, Column>)[name] = column;
    }
  }
}
