import { ByteWriter, putDecimal, putVarint, zigzag } from '@kiwano/protocol';
import type { ProxyRoutes } from '../hosting/proxy-routes.ts';
import type { AvatarTable } from '../table/avatar-table.ts';
import { Change } from '../table/change.ts';
import type { JsonChanges } from '../table/json-changes.ts';
import type { PositionRounder } from '../table/position-rounder.ts';
import { EntryCache } from './entry-cache.ts';
import { News, Report } from './kernel.ts';
import type { Views } from './views.ts';

const FIELDS = Change.z | Change.heading;

/** A length, two differences across the world, `z`, `heading` and the time. */
const MAX_RUN_BYTES = 32;

interface Parts {
  table: AvatarTable;
  rounder: PositionRounder;
  views: Views;
  routes: ProxyRoutes;
}

/**
 * Writes updates for clients that hold every avatar as of the last tick. They all need the same bytes for
 * an avatar, so its move and its entry are encoded once, and the kernel puts the frames together from those.
 */
export class SharedWriter {
  readonly #parts: Parts;
  readonly #moves = new ByteWriter();
  readonly #entries: EntryCache;

  constructor(parts: Parts) {
    this.#parts = parts;
    this.#entries = new EntryCache(parts);
  }

  /** Call instead of `begin` in a tick in which it writes nothing. */
  rest(): void {
    this.#entries.clear();
  }

  /** Encodes what has changed. Call once the kernel has the slots' other `News`. */
  begin(): void {
    const { table, views } = this.#parts;
    const { size, changes } = table;
    const { kernel } = views;
    const { cells } = kernel.regions;
    const moves = this.#moves;
    // The place 0 stands for no move.
    moves.length = 1;
    for (let slot = 0; slot < size; slot++)
      if (changes[slot] !== 0 && !(changes[slot] & Change.gone)) cells[2 * slot + 1] |= this.#encodeMove(slot);
    kernel.reserve({ moveRuns: (moves.length + 3) >> 2, entryAt: size });
    kernel.bytes.moveRuns.set(moves.view());
    this.#entries.invalidate();
    this.#prepareChanged(table.stateChanges);
    this.#prepareChanged(table.trustedChanges);
  }

  /** For the members in `mask`. The first `enterCount` slots in the kernel's `reached` have entered the group's views. */
  write(mask: number, enterCount: number): void {
    const { table, views } = this.#parts;
    const { kernel } = views;
    // Preparing may replace the regions, but the old ones still hold what is read of these two.
    const { reached, members } = kernel.regions;
    for (let i = 0; i < enterCount; i++) this.#entries.prepare(reached[i]);
    for (let left = mask; left !== 0; ) {
      const first = members[31 - Math.clz32(left)];
      const { reports } = kernel.regions;
      let alike = 0;
      for (let bits = left; bits !== 0; bits &= bits - 1) {
        const member = 31 - Math.clz32(bits & -bits);
        const slot = members[member];
        if (table.route[slot] !== table.route[first]) continue;
        alike |= 1 << member;
        const report = Report.size * member;
        reports[report + Report.session] = table.session[slot];
        reports[report + Report.insertion] = table.insertion[slot];
        reports[report + Report.lastFrame] = table.lastFrame[slot];
        reports[report + Report.timed] = table.timed[slot];
        reports[report + Report.differences] = table.differences[slot];
      }
      this.#send(alike, this.#parts.routes.of(first).frames);
      left ^= alike;
    }
    const { reports } = kernel.regions;
    for (let bits = mask; bits !== 0; bits &= bits - 1) {
      const member = 31 - Math.clz32(bits & -bits);
      table.lastFrame[members[member]] = reports[Report.size * member + Report.lastFrame];
    }
  }

  #send(mask: number, out: ByteWriter): void {
    const { table, views } = this.#parts;
    const { kernel } = views;
    for (let left = mask; left !== 0; ) {
      const { frames } = kernel.bytes;
      left = kernel.calls.writeFrames(left, frames.length, table.anyTrusted);
      const length = kernel.calls.framesLength();
      if (length > 0) out.raw(frames, 0, length);
      else if (left !== 0) kernel.resize('frames', 2 * kernel.regions.frames.length);
    }
  }

  #prepareChanged(changes: JsonChanges): void {
    const { table } = this.#parts;
    for (const { slot } of changes.avatars) if (!(table.changes[slot] & Change.gone)) this.#entries.prepare(slot);
  }

  /** Returns its `News`, or 0 if viewers would see no move. The bytes are those of `UpdateBuilder.move`, after the skip. */
  #encodeMove(slot: number): number {
    const { table, rounder } = this.#parts;
    const dx = rounder.show(table.x[slot]) - rounder.show(table.shownX[slot]);
    const dy = rounder.show(table.y[slot]) - rounder.show(table.shownY[slot]);
    const fields = table.changes[slot] & FIELDS;
    if (dx === 0 && dy === 0 && fields === 0) return 0;
    this.#moves.reserve(MAX_RUN_BYTES);
    const { bytes, length: run } = this.#moves;
    let end = putVarint(bytes, putVarint(bytes, run + 1, zigzag(dx)), zigzag(dy));
    if (fields & Change.z) end = putDecimal(bytes, end, table.z[slot] || 0);
    if (fields & Change.heading) end = putDecimal(bytes, end, table.heading[slot] || 0);
    // The kernel leaves it out for those who have not asked for times.
    bytes[end] = table.timeByteOf(slot);
    bytes[run] = end - run;
    this.#moves.length = end + 1;
    return (run << News.runShift) | News.moved | fields;
  }
}
