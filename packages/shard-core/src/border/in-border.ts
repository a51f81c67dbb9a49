import type { HopSearch } from '@kiwano/geometry';
import { ByteWriter } from '@kiwano/protocol';
import { type PeerPacket, writePose } from '@kiwano/rpc/messages';
import type { ShardSettings } from '../settings.ts';
import type { SpaceGraphs } from '../spaces/space-graphs.ts';
import type { Avatar } from '../table/avatar.ts';
import { type AvatarTable, HOSTED } from '../table/avatar-table.ts';
import { Change } from '../table/change.ts';
import type { ShardTime } from '../time.ts';
import { StepWriter } from './steps.ts';

/** The two ends of a link do not see a pair part on quite the same tick. */
const LINGER_MARGIN_TICKS = 3;

/** Even without lingering, a border must not flap while the shards around a transfer learn of it. */
const MIN_HOLD_MS = 1000;

const FREE = -1;
const NEEDED = Infinity;
const NEEDS_RECORD = Change.state | Change.epoch;

const moves = new ByteWriter();
const steps = new StepWriter();

export interface InBorderParts {
  settings: ShardSettings;
  time: ShardTime;
  table: AvatarTable;
  graph: SpaceGraphs;
  search: HopSearch;
}

/**
 * The hosted avatars that one peer is kept up to date on, each under a small handle. One that the peer
 * no longer needs is sent for a while yet, since it may be lingering in views there.
 */
export class InBorder {
  size = 0;
  /** How many are not needed, and wait to be dropped. */
  waiting = 0;
  /** Hosted avatars that the peer has asked for or needs for a transfer. True if it must be sent them whole. */
  readonly pins = new Map<Avatar, boolean>();
  readonly #peer: { readonly outbox: PeerPacket };
  readonly #slots: number[] = [];
  readonly #dropAtMs: number[] = [];
  readonly #sentReach: number[] = [];
  readonly #freeHandles: number[] = [];
  /** Handles to be sent whole. */
  readonly #fresh = new Set<number>();

  constructor(peer: { readonly outbox: PeerPacket }) {
    this.#peer = peer;
  }

  /** Makes the hosted among `reached`, the result of the last search, the needed ones. */
  refresh(parts: InBorderParts, reached: Int32Array): void {
    const { stamps, stamp } = parts.search;
    const dropAtMs = this.#dropAtMs;
    const holdUntilMs = this.#holdUntilMs(parts);
    this.waiting = 0;
    for (let handle = 0; handle < this.#slots.length; handle++) {
      const slot = this.#slots[handle];
      if (slot === FREE || parts.table.owner[slot] !== HOSTED) continue;
      if (stamps[slot] === stamp) {
        stamps[slot]++;
        dropAtMs[handle] = NEEDED;
        continue;
      }
      if (dropAtMs[handle] === NEEDED) dropAtMs[handle] = holdUntilMs;
      if (parts.time.nowMs < dropAtMs[handle]) this.waiting++;
      else this.#drop(handle);
    }
    this.#addUnticked(parts, reached, NEEDED);
  }

  /** Writes to the peer's outbox what changed since the last flush. */
  flush(parts: InBorderParts): void {
    if (this.pins.size > 0) this.#takePins(parts);
    if (parts.table.anyUnsent) this.#tellChanges(parts);
    if (parts.table.anyReachUnsent) this.#tellReaches(parts.table);
    if (this.#fresh.size === 0) return;
    for (const handle of this.#fresh) {
      const slot = this.#slots[handle];
      if (slot === FREE) continue;
      this.#peer.outbox.entries.push({ handle, record: parts.table.bySlot[slot].asRecord() });
      this.#sentReach[handle] = parts.table.reach[slot];
    }
    this.#fresh.clear();
  }

  renumber(newSlots: Int32Array): void {
    const slots = this.#slots;
    for (let handle = 0; handle < slots.length; handle++)
      if (slots[handle] !== FREE) slots[handle] = newSlots[slots[handle]];
  }

  #tellChanges({ table }: InBorderParts): void {
    const { owner, unsent, bySlot, x, y, stamp } = table;
    const slots = this.#slots;
    for (let handle = 0; handle < slots.length; handle++) {
      const slot = slots[handle];
      if (slot === FREE) continue;
      if (owner[slot] !== HOSTED) {
        this.#peer.outbox.news.push(bySlot[slot].asRecord());
        this.#drop(handle);
      } else if (unsent[slot] === 0) continue;
      else if (unsent[slot] & NEEDS_RECORD) this.#fresh.add(handle);
      else if (this.#fresh.size === 0 || !this.#fresh.has(handle)) {
        if (unsent[slot] === Change.moved) steps.add(handle, x[slot], y[slot], stamp[slot]);
        else {
          moves.varint(handle);
          writePose(moves, unsent[slot], bySlot[slot]);
          moves.varint(stamp[slot]);
        }
      }
    }
    const walked = steps.take();
    if (walked) this.#peer.outbox.steps = walked;
    if (moves.length > 0) this.#peer.outbox.moves = moves.take();
  }

  #tellReaches({ reach }: AvatarTable): void {
    for (const [handle, slot] of this.#slots.entries()) {
      if (slot === FREE || reach[slot] === this.#sentReach[handle] || this.#fresh.has(handle)) continue;
      this.#sentReach[handle] = reach[slot];
      moves.varint(handle);
      moves.float64(reach[slot]);
    }
    if (moves.length > 0) this.#peer.outbox.reaches = moves.take();
  }

  #takePins(parts: InBorderParts): void {
    const { search, graph, table } = parts;
    const pinned = [...this.pins.keys()].filter(({ hosting }) => hosting).map(({ slot }) => slot);
    // One that has gone since the peer asked would stay there as unconfirmed.
    for (const avatar of this.pins.keys()) if (!avatar.hosting) this.#peer.outbox.news.push(avatar.asRecord());
    search.reserve(table.size);
    const reached = search.byEdges(graph, pinned, 0);
    const holdUntilMs = this.#holdUntilMs(parts);
    for (const [handle, slot] of this.#slots.entries()) {
      if (slot === FREE || search.stamps[slot] !== search.stamp) continue;
      search.stamps[slot]++;
      this.#dropAtMs[handle] = Math.max(this.#dropAtMs[handle], holdUntilMs);
      if (this.pins.get(table.bySlot[slot])) this.#fresh.add(handle);
    }
    this.#addUnticked(parts, reached, holdUntilMs);
    this.waiting += reached.length;
    this.pins.clear();
  }

  #addUnticked({ search, table }: InBorderParts, reached: Int32Array, dropAtMs: number): void {
    for (let i = 0; i < reached.length; i++) {
      const slot = reached[i];
      if (search.stamps[slot] !== search.stamp || table.owner[slot] !== HOSTED) continue;
      const handle = this.#freeHandles.pop() ?? this.#slots.length;
      this.#slots[handle] = slot;
      this.#dropAtMs[handle] = dropAtMs;
      this.#fresh.add(handle);
      this.size++;
    }
  }

  #drop(handle: number): void {
    this.#peer.outbox.drops.push(handle);
    this.#slots[handle] = FREE;
    this.#freeHandles.push(handle);
    this.size--;
  }

  #holdUntilMs({ settings, time: { nowMs, tickMs } }: InBorderParts): number {
    return nowMs + Math.max(settings.lingerMs, MIN_HOLD_MS) + LINGER_MARGIN_TICKS * tickMs;
  }
}
