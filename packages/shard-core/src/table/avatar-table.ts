import { offsetX, offsetY, type Points, SLOT_BITS, spatialOrder } from '@kiwano/geometry';
import { Field } from '@kiwano/protocol';
import type { AvatarRecord, StepPose } from '@kiwano/rpc/messages';
import { Avatar } from './avatar.ts';

/** What happened to an avatar. The first two are the protocol's own bits, so they go on the wire as they are. */
export const Change = {
  z: Field.z,
  heading: Field.heading,
  moved: 4,
  state: 8,
  jumped: 16,
  gone: 32,
  epoch: 64,
} as const;

/** Values of the `owner` column that are not the index of a peer. */
export const HOSTED = 0;
export const NOBODY = -1;
/** The `feed` of an avatar that no peer keeps up to date. */
export const NO_FEED = 0;

const MAX_SLOTS = 2 ** SLOT_BITS;

const COLUMNS = {
  x: Float64Array,
  y: Float64Array,
  shownX: Float64Array,
  shownY: Float64Array,
  owner: Int16Array,
  feed: Float64Array,
  changes: Uint8Array,
  unsent: Uint8Array,
  entryAt: Int32Array,
  viewStart: Int32Array,
  viewLength: Int32Array,
  viewRoom: Int32Array,
  needsCatchUp: Uint8Array,
  route: Uint16Array,
  session: Uint32Array,
  sink: Uint32Array,
  insertion: Uint32Array,
  lastFrame: Uint32Array,
} as const;

type Columns = { -readonly [Name in keyof typeof COLUMNS]: InstanceType<(typeof COLUMNS)[Name]> };

/**
 * Every avatar that a shard knows, hosted or not. What the tick reads lies in columns by slot, and slots are
 * kept roughly in spatial order. A removed avatar keeps its slot until the tick has told its viewers.
 */
export class AvatarTable implements Points, Columns {
  /** In steps, with the tie-break offset. NaN in an empty slot. */
  x = new Float64Array(0);
  y = new Float64Array(0);
  /** The position at the last tick, which every client that sees the avatar has. */
  shownX = new Float64Array(0);
  shownY = new Float64Array(0);
  owner = new Int16Array(0);
  /** The peer and handle that keep it up to date. One that has none, and is not hosted, is unconfirmed. */
  feed = new Float64Array(0);
  /** `Change` bits since the last tick, and since peers were last told. */
  changes = new Uint8Array(0);
  unsent = new Uint8Array(0);
  /** Where its encoded entry is cached, or 0. */
  entryAt = new Int32Array(0);

  // The rest is for hosted avatars only.
  viewStart = new Int32Array(0);
  viewLength = new Int32Array(0);
  viewRoom = new Int32Array(0);
  /** Its client is not in step with `shownX`, as it has just come here or is owed a reset. */
  needsCatchUp = new Uint8Array(0);
  route = new Uint16Array(0);
  session = new Uint32Array(0);
  /** 0 unless its view goes to a sink. */
  sink = new Uint32Array(0);
  insertion = new Uint32Array(0);
  lastFrame = new Uint32Array(0);

  size = 0;
  hostedCount = 0;
  /** Holds stale entries in empty slots. */
  bySlot: Avatar[] = [];
  /** The slots with `changes`. */
  changed: number[] = [];
  /** Whether any hosted avatar changed, or stopped being hosted, since peers were last told. */
  anyUnsent = false;
  /** Whether any point came, went or moved since the last tick. */
  geometryChanged = false;
  /** How far the slots have strayed from spatial order, in avatars that are out of place. */
  disorder = 0;

  /** Whether a sink has lost an avatar since the last tick. A transfer alone marks no change. */
  sinkLostAvatar = false;
  /** Those that are left out of the triangulation. Every peer gets them, and they count as no load. */
  readonly unlinked = new Set<Avatar>();
  /** Those that are neither hosted nor kept up to date by their host. */
  readonly unconfirmed = new Set<Avatar>();

  readonly #byId = new Map<string, Avatar>();
  #free: number[] = [];
  #removed: number[] = [];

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

  /** Adds an avatar, or makes a known one match the record. */
  put(record: AvatarRecord): Avatar {
    const known = this.#byId.get(record.id);
    const avatar = known ?? this.#add(record);
    const sameLogin = avatar.connection === record.connection;
    const jumped = sameLogin ? record.jumps > avatar.jumps : record.x !== avatar.x || record.y !== avatar.y;
    this.mark(avatar.slot, Change.epoch | (jumped ? Change.jumped : 0));
    avatar.connection = record.connection;
    avatar.insertion = record.insertion;
    avatar.transfer = record.transfer;
    avatar.host = record.host;
    avatar.proxy = record.proxy;
    avatar.session = record.session;
    avatar.sink = record.sink;
    avatar.jumps = record.jumps;
    if (avatar.unlinked !== record.unlinked) this.#setUnlinked(avatar, record.unlinked);
    this.move(avatar.slot, record, Change.z | Change.heading);
    this.setState(avatar, record.state);
    return avatar;
  }

  /** `fields` says whether the pose's `z` and `heading` count. */
  move(slot: number, pose: StepPose, fields: number): void {
    const dx = pose.x - Math.floor(this.x[slot] + 0.5);
    const dy = pose.y - Math.floor(this.y[slot] + 0.5);
    this.place(slot, this.x[slot] + dx, this.y[slot] + dy);
    if (fields & (Change.z | Change.heading)) this.#turn(this.bySlot[slot], pose, fields);
  }

  /** With the offset. */
  place(slot: number, x: number, y: number): void {
    if (x === this.x[slot] && y === this.y[slot]) return;
    this.x[slot] = x;
    this.y[slot] = y;
    this.geometryChanged = true;
    // A walker strays from its place in the order within some dozens of steps.
    this.disorder += 1 / 64;
    this.mark(slot, Change.moved);
  }

  setState(avatar: Avatar, state: Uint8Array): void {
    if (avatar.replaceState(state)) this.mark(avatar.slot, Change.state);
  }

  setOwner(slot: number, owner: number): void {
    if (owner === HOSTED || this.owner[slot] === HOSTED) this.anyUnsent = true;
    this.hostedCount += Number(owner === HOSTED) - Number(this.owner[slot] === HOSTED);
    this.owner[slot] = owner;
  }

  mark(slot: number, change: number): void {
    if (this.changes[slot] === 0) this.changed.push(slot);
    this.changes[slot] |= change;
    this.unsent[slot] |= change;
    if (this.owner[slot] === HOSTED) this.anyUnsent = true;
  }

  remove(avatar: Avatar): void {
    this.#byId.delete(avatar.id);
    if (avatar.unlinked) this.unlinked.delete(avatar);
    this.#removed.push(avatar.slot);
    avatar.keepPosition();
    this.x[avatar.slot] = Number.NaN;
    this.setOwner(avatar.slot, NOBODY);
    this.mark(avatar.slot, Change.gone);
    this.geometryChanged = true;
    this.disorder++;
  }

  /** Clients have been sent every change. */
  markShown(): void {
    for (const slot of this.changed) {
      this.shownX[slot] = this.x[slot];
      this.shownY[slot] = this.y[slot];
      this.changes[slot] = 0;
    }
    this.changed.length = 0;
    this.geometryChanged = this.sinkLostAvatar = false;
  }

  /** Peers have been told every change. */
  markSent(): void {
    this.unsent.fill(0);
    this.anyUnsent = false;
  }

  /** No view or border refers to removed avatars any more. */
  freeRemovedSlots(): void {
    for (const slot of this.#removed) this.#free.push(slot);
    this.#removed.length = 0;
  }

  /** Puts the slots in spatial order, and returns each old slot's new one. */
  sort(): Int32Array {
    const live = spatialOrder(this);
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
    this.changed = this.changed.map((slot) => newSlots[slot]);
    this.#removed = this.#removed.map((slot) => newSlots[slot]);
    this.#free = [];
    this.size = order.length;
    this.disorder = 0;
    return newSlots;
  }

  #add(record: AvatarRecord): Avatar {
    const avatar = new Avatar(record.id, this.#free.pop() ?? this.#appendSlot(), this);
    const { slot } = avatar;
    this.#byId.set(avatar.id, avatar);
    this.bySlot[slot] = avatar;
    this.shownX[slot] = this.x[slot] = record.x + offsetX(avatar.id);
    this.shownY[slot] = this.y[slot] = record.y + offsetY(avatar.id);
    this.geometryChanged = true;
    this.owner[slot] = NOBODY;
    this.disorder++;
    return avatar;
  }

  #setUnlinked(avatar: Avatar, unlinked: boolean | undefined): void {
    avatar.unlinked = unlinked;
    if (unlinked) this.unlinked.add(avatar);
    else this.unlinked.delete(avatar);
    this.geometryChanged = true;
  }

  #turn(avatar: Avatar, { z, heading }: StepPose, fields: number): void {
    if (fields & Change.z && !Object.is(z, avatar.z)) {
      avatar.z = z;
      this.mark(avatar.slot, Change.z);
    }
    if (fields & Change.heading && !Object.is(heading, avatar.heading)) {
      avatar.heading = heading;
      this.mark(avatar.slot, Change.heading);
    }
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

type Column = Columns[keyof Columns];

/** Copies as whole words where it can: one loop over six kinds of array would be slow for all. */
function gather(from: Column, to: Column, order: Int32Array): void {
  const Word = [Uint8Array, Uint16Array, Int32Array, Int32Array][Math.log2(from.BYTES_PER_ELEMENT)];
  const [source, target] = [new Word(from.buffer), new Word(to.buffer)];
  const width = from.BYTES_PER_ELEMENT / Word.BYTES_PER_ELEMENT;
  for (let slot = 0; slot < order.length; slot++) {
    for (let word = 0; word < width; word++) target[slot * width + word] = source[order[slot] * width + word];
  }
}
