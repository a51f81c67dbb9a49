import { ByteWriter } from '@kiwano/protocol';
import { writePose } from '@kiwano/rpc/messages';
import { Change, HOSTED } from './avatar-table.ts';
import type { Peer } from './peer.ts';
import type { ShardState } from './shard-state.ts';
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

/**
 * The hosted avatars that one peer is kept up to date on, each under a small handle. One that the peer
 * no longer needs is sent for a while yet, since it may be lingering in views there.
 */
export class InBorder {
  size = 0;
  /** How many are not needed, and wait to be dropped. */
  waiting = 0;
  readonly #slots: number[] = [];
  readonly #dropAtMs: number[] = [];
  readonly #freeHandles: number[] = [];
  /** Handles to be sent whole. */
  readonly #fresh = new Set<number>();

  /** Makes the hosted among `reached`, the result of the last search, the needed ones. */
  refresh(shard: ShardState, peer: Peer, reached: Int32Array): void {
    const { stamps, stamp } = shard.search;
    const dropAtMs = this.#dropAtMs;
    const holdUntilMs = this.#holdUntilMs(shard);
    this.waiting = 0;
    for (let handle = 0; handle < this.#slots.length; handle++) {
      const slot = this.#slots[handle];
      if (slot === FREE || shard.table.owner[slot] !== HOSTED) continue;
      if (stamps[slot] === stamp) {
        stamps[slot]++;
        dropAtMs[handle] = NEEDED;
        continue;
      }
      if (dropAtMs[handle] === NEEDED) dropAtMs[handle] = holdUntilMs;
      if (shard.nowMs < dropAtMs[handle]) this.waiting++;
      else this.#drop(peer, handle);
    }
    this.#addUnticked(shard, reached, NEEDED);
  }

  /** Writes to the peer's outbox what changed since the last flush. */
  flush(shard: ShardState, peer: Peer): void {
    if (peer.pins.size > 0) this.#takePins(shard, peer);
    if (shard.table.anyUnsent) this.#tellChanges(shard, peer);
    if (this.#fresh.size === 0) return;
    for (const handle of this.#fresh) {
      const slot = this.#slots[handle];
      if (slot !== FREE) peer.outbox.entries.push({ handle, record: shard.table.bySlot[slot].asRecord() });
    }
    this.#fresh.clear();
  }

  renumber(newSlots: Int32Array): void {
    const slots = this.#slots;
    for (let handle = 0; handle < slots.length; handle++)
      if (slots[handle] !== FREE) slots[handle] = newSlots[slots[handle]];
  }

  #tellChanges({ table }: ShardState, peer: Peer): void {
    const { owner, unsent, bySlot, x, y } = table;
    const slots = this.#slots;
    for (let handle = 0; handle < slots.length; handle++) {
      const slot = slots[handle];
      if (slot === FREE) continue;
      if (owner[slot] !== HOSTED) {
        peer.outbox.news.push(bySlot[slot].asRecord());
        this.#drop(peer, handle);
      } else if (unsent[slot] === 0) continue;
      else if (unsent[slot] & NEEDS_RECORD) this.#fresh.add(handle);
      else if (this.#fresh.size === 0 || !this.#fresh.has(handle)) {
        if (unsent[slot] === Change.moved) steps.add(handle, x[slot], y[slot]);
        else {
          moves.varint(handle);
          writePose(moves, unsent[slot], bySlot[slot]);
        }
      }
    }
    const walked = steps.take();
    if (walked) peer.outbox.steps = walked;
    if (moves.length > 0) peer.outbox.moves = moves.take();
  }

  #takePins(shard: ShardState, peer: Peer): void {
    const { search, graph, table } = shard;
    const pinned = [...peer.pins.keys()].filter(({ hosting }) => hosting).map(({ slot }) => slot);
    search.reserve(table.size);
    const reached = search.byEdges(graph, pinned, 0);
    const holdUntilMs = this.#holdUntilMs(shard);
    for (const [handle, slot] of this.#slots.entries()) {
      if (slot === FREE || search.stamps[slot] !== search.stamp) continue;
      search.stamps[slot]++;
      this.#dropAtMs[handle] = Math.max(this.#dropAtMs[handle], holdUntilMs);
      if (peer.pins.get(table.bySlot[slot])) this.#fresh.add(handle);
    }
    this.#addUnticked(shard, reached, holdUntilMs);
    this.waiting += reached.length;
    peer.pins.clear();
  }

  #addUnticked({ search, table }: ShardState, reached: Int32Array, dropAtMs: number): void {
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

  #drop(peer: Peer, handle: number): void {
    peer.outbox.drops.push(handle);
    this.#slots[handle] = FREE;
    this.#freeHandles.push(handle);
    this.size--;
  }

  #holdUntilMs({ nowMs, settings, tickMs }: ShardState): number {
    return nowMs + Math.max(settings.lingerMs, MIN_HOLD_MS) + LINGER_MARGIN_TICKS * tickMs;
  }
}
