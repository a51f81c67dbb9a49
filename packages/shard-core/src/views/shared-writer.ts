import { type ByteWriter, putVarint, Section, writeJsonSection } from '@kiwano/protocol';
import type { ProxyRoutes } from '../hosting/proxy-routes.ts';
import type { AvatarTable } from '../table/avatar-table.ts';
import { Change } from '../table/change.ts';
import type { JsonChanges } from '../table/json-changes.ts';
import type { PositionRounder } from '../table/position-rounder.ts';
import { SLOT_MASK } from './entry.ts';
import { EntryCache } from './entry-cache.ts';
import { News, Report } from './kernel.ts';
import { writeMoveTail } from './update-builder.ts';
import type { Views } from './views.ts';
import { copyWords, WordPool } from './word-pool.ts';

const FIELDS = Change.z | Change.heading;

/** The most bytes of a skip, and of all that an update has once. */
const MAX_SKIP = 4;
const MAX_FIXED = 32;
const NO_PLACES: number[] = [];

interface Parts {
  table: AvatarTable;
  rounder: PositionRounder;
  views: Views;
  routes: ProxyRoutes;
}

/**
 * Writes updates for clients that hold every position as of the last tick. They all need the same bytes for
 * an avatar, so its move and its entry are encoded once, and then copied by the word.
 */
export class SharedWriter {
  readonly moves = new WordPool();
  readonly #parts: Parts;
  readonly #entries: EntryCache;

  constructor(parts: Parts) {
    this.#parts = parts;
    this.#entries = new EntryCache(parts);
  }

  begin(): void {
    this.moves.used = 1;
    this.#entries.trim();
  }

  /** Call once for each changed slot. Returns its run in `moves`, or 0 if viewers would see no move. */
  encodeMove(slot: number): number {
    const { table, rounder } = this.#parts;
    this.#entries.invalidate(slot);
    if (table.changes[slot] & Change.gone) return 0;
    const dx = rounder.show(table.x[slot]) - rounder.show(table.shownX[slot]);
    const dy = rounder.show(table.y[slot]) - rounder.show(table.shownY[slot]);
    const fields = table.changes[slot] & FIELDS;
    if (dx === 0 && dy === 0 && fields === 0) return 0;
    writeMoveTail(this.moves.draft, dx, dy, fields, table.bySlot[slot]);
    // The kernel leaves it out for those who have not asked for times.
    this.moves.draft.byte(table.timeByteOf(slot));
    return this.moves.seal(fields);
  }

  write(slot: number, member: number): void {
    const { table, views, routes } = this.#parts;
    const { entries, reports, leaves, moveBytes } = views.kernel.regions;
    const report = Report.size * member;
    const firstNew = table.viewStart[slot] + reports[report + Report.viewLength];
    const end = table.viewStart[slot] + table.viewLength[slot];
    const leaveCount = reports[report + Report.leaveCount];
    const moveCount = reports[report + Report.moveCount];
    const news = reports[report + Report.news] & News.state;
    const states = news ? this.#placesWith(Change.state, slot, firstNew) : NO_PLACES;
    const trusted = table.anyTrusted ? this.#placesOfTrusted(slot, news, firstNew) : NO_PLACES;
    const sections =
      (+(leaveCount > 0) * Section.leave) |
      (+(end > firstNew) * Section.enter) |
      (+(moveCount > 0) * Section.move) |
      (+(states.length > 0) * Section.state) |
      (+(trusted.length > 0) * Section.trusted);
    if (sections === 0) return;

    const movesStart = reports[report + Report.moveBytesStart];
    const movesSize = reports[report + Report.moveBytesEnd] - movesStart;
    const out = routes.openUpdate(slot, MAX_FIXED + MAX_SKIP * leaveCount + movesSize);
    out.bytes[out.length++] = sections;
    if (leaveCount > 0)
      out.length = putLeaves(out.bytes, out.length, leaves, reports[report + Report.leavesStart], leaveCount);
    if (end > firstNew) out.length = putVarint(out.bytes, out.length, end - firstNew);
    for (let at = firstNew; at < end; at++) this.#entries.write(entries[at], out, MAX_FIXED + movesSize);
    if (moveCount > 0) {
      const offset = putVarint(out.bytes, out.length, moveCount);
      out.length = copyWords(moveBytes, movesStart >> 2, movesSize, out.view32, offset);
    }
    if (sections & (Section.state | Section.trusted)) this.#writeJson(out, slot, states, trusted, firstNew);
    out.closeFrame();
  }

  /** The places in a view, among its entries before `firstNew`, of those who have had a change. */
  #placesWith(change: number, slot: number, firstNew: number): number[] {
    const { table, views } = this.#parts;
    const [{ entries }, start] = [views, table.viewStart[slot]];
    const places: number[] = [];
    for (let at = start; at < firstNew; at++)
      if (table.changes[entries[at] & SLOT_MASK] & change) places.push(at - start);
    return places;
  }

  #placesOfTrusted(slot: number, news: number, firstNew: number): number[] {
    const { table, views } = this.#parts;
    const start = table.viewStart[slot];
    const places = news ? this.#placesWith(Change.trusted, slot, firstNew) : [];
    for (let at = firstNew; at < start + table.viewLength[slot]; at++)
      if (table.bySlot[views.entries[at]].trusted.length > 0) places.push(at - start);
    return places;
  }

  #writeJson(out: ByteWriter, slot: number, states: number[], trusted: number[], firstNew: number): void {
    const { table, views } = this.#parts;
    const jsonAt = (changes: JsonChanges, place: number): Uint8Array => {
      const at = table.viewStart[slot] + place;
      const avatar = table.bySlot[views.entries[at] & SLOT_MASK];
      return table.differences[slot] && at < firstNew ? changes.shortestOf(avatar) : avatar[changes.name];
    };
    if (states.length > 0) writeJsonSection(out, states, (place) => jsonAt(table.stateChanges, place));
    if (trusted.length > 0) writeJsonSection(out, trusted, (place) => jsonAt(table.trustedChanges, place));
  }
}

function putLeaves(bytes: Uint8Array, offset: number, places: Int32Array, first: number, count: number): number {
  let at = putVarint(bytes, offset, count);
  for (let i = first, next = 0; i < first + count; next = places[i++] + 1) at = putVarint(bytes, at, places[i] - next);
  return at;
}
