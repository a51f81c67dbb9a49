// Writes the frames that `SharedWriter` sends, by copying bytes that were encoded once for all viewers.
import { closeSection, copy, endOfSized, putVarint } from './bytes';
// biome-ignore lint/style/useImportType: AssemblyScript has no such import.
import {
  changers,
  ENDS_LINGERING,
  entryAt,
  entryBytes,
  FIELDS,
  frames,
  get,
  leaves,
  moveRuns,
  movers,
  NEW_STATE,
  NEW_TRUSTED,
  newsOf,
  Report,
  RUN_SHIFT,
  reportOf,
  SLOT_MASK,
  viewOf,
} from './layout';

// The protocol's `Section`, and `FrameKind.update`.
const LEAVE = 1;
const ENTER = 2;
const MOVE = 4;
const STATE = 8;
const TRUSTED = 64;
const UPDATE = 0;

/** The most bytes of a skip, of a move with its skip, and of all that a frame has once. */
const MAX_SKIP = 4;
const MAX_MOVE = 36;
const MAX_FIXED = 64;

const NULL_TEXT = 0x6c6c756e;

/** As in src/views/entry-cache.ts. */
class Entry {
  size: u32;
  poseStart: u16;
  poseEnd: u16;
  jsonStart: u16;
}

let length = 0;
/** An entry or a text that ends past this might leave no room for the rest of its frame. */
let limit: usize = 0;
let overflows = false;

function entryOf(slot: i32): Entry {
  return changetype<Entry>(entryBytes + get(entryAt, slot));
}

function jsonOf(entry: Entry): usize {
  return changetype<usize>(entry) + entry.jsonStart;
}

function hasRoom(out: usize, entry: Entry): bool {
  if (out + entry.size > limit) overflows = true;
  return !overflows;
}

function writeLeaves(start: usize, report: Report): usize {
  let out = putVarint(start, report.leaveCount);
  for (let i = report.leavesStart, end = i + report.leaveCount, next = 0; i < end; next = get(leaves, i++) + 1)
    out = putVarint(out, get(leaves, i) - next);
  return out;
}

function writeEnters(start: usize, report: Report): usize {
  let out = putVarint(start, report.viewLength - report.stayCount);
  for (let place = report.stayCount; place < report.viewLength; place++) {
    const entry = entryOf(get(viewOf(report), place));
    if (!hasRoom(out, entry)) break;
    out = copy(out, changetype<usize>(entry) + offsetof<Entry>(), entry.poseEnd - offsetof<Entry>());
    const state = jsonOf(entry);
    if (load<u8>(state) !== 0) out = copy(out, state, endOfSized(state) - state);
  }
  return out;
}

/** It is exported for the same reason as `siftView`. `unwanted` is 1 if the time is left out. */
export function copyMoves(start: usize, first: usize, last: usize, view: usize, unwanted: i32): usize {
  const runs = moveRuns;
  let out = start;
  let next = 0;
  for (let mover = first; mover < last; mover += 4) {
    const at = load<i32>(mover);
    const news = newsOf(load<i32>(view + at) & SLOT_MASK);
    // Entries are four bytes apart, so the distance is the skip times four already.
    const head = (at - next) | (news & FIELDS);
    next = at + 4;
    store<u8>(out, head);
    if (head > 127) out = putVarint(out, head) - 1;
    const run = runs + ((news & ~ENDS_LINGERING) >> RUN_SHIFT);
    const size = i32(load<u8>(run));
    v128.store(out, v128.load(run, 1), 1);
    if (size > 16) v128.store(out, v128.load(run, 17), 17);
    out += size + 1 - unwanted;
  }
  return out;
}

function writeMoves(start: usize, report: Report): usize {
  const first = movers + (report.moversStart << 2);
  const out = putVarint(start, report.moveCount);
  return copyMoves(out, first, first + (report.moveCount << 2), viewOf(report), 1 - report.timed);
}

/** `text` is an entry's `state` or `trusted`. Two texts further on lies its difference. */
function writeText(start: usize, skip: i32, text: usize, takesDifference: bool): usize {
  const out = putVarint(start, skip);
  const difference = takesDifference ? endOfSized(endOfSized(text)) : text;
  const from = load<u8>(difference) === 0 ? text : difference;
  if (load<u8>(from) !== 0) return copy(out, from, endOfSized(from) - from);
  store<u8>(out, 4);
  store<u32>(out, NULL_TEXT, 1);
  return out + 5;
}

/** The section `state` or `trusted`, as `change` says. */
function writeTexts(start: usize, report: Report, change: i32): usize {
  const view = viewOf(report);
  let out = start + 1;
  let next = 0;
  let count = 0;
  for (let i = 0; i < report.changerCount; i++) {
    const place = get(changers, report.changersStart + i) >> 2;
    const slot = get(view, place) & SLOT_MASK;
    if ((newsOf(slot) & change) === 0) continue;
    const entry = entryOf(slot);
    if (!hasRoom(out, entry)) break;
    const text = change === NEW_STATE ? jsonOf(entry) : endOfSized(jsonOf(entry));
    out = writeText(out, place - next, text, report.differences !== 0);
    next = place + 1;
    count++;
  }
  for (let place = report.stayCount; change === NEW_TRUSTED && place < report.viewLength; place++) {
    const entry = entryOf(get(view, place));
    const trusted = endOfSized(jsonOf(entry));
    if (load<u8>(trusted) === 0 || !hasRoom(out, entry)) continue;
    out = writeText(out, place - next, trusted, false);
    next = place + 1;
    count++;
  }
  return closeSection(start, out, count);
}

/** Returns `start` if there is nothing to tell, or no room. */
function writeFrame(start: usize, end: usize, report: Report, anyTrusted: bool): usize {
  const bound = MAX_FIXED + MAX_SKIP * report.leaveCount + MAX_MOVE * report.moveCount;
  overflows = start + bound > end;
  if (overflows) return start;
  limit = end - bound;
  let out = putVarint(start, report.session);
  out = putVarint(out, report.insertion);
  out = putVarint(out, report.lastFrame + 1);
  store<u8>(out, UPDATE);
  const payload = out + 5;
  out = payload + 1;

  let sections = 0;
  if (report.leaveCount > 0) {
    sections |= LEAVE;
    out = writeLeaves(out, report);
  }
  if (report.viewLength > report.stayCount) {
    sections |= ENTER;
    out = writeEnters(out, report);
  }
  const moves = out;
  if (report.moveCount > 0) out = writeMoves(out, report);
  const states = out;
  if (report.changerCount > 0) out = writeTexts(out, report, NEW_STATE);
  const trusted = out;
  if (anyTrusted) out = writeTexts(out, report, NEW_TRUSTED);
  sections |= (i32(states > moves) * MOVE) | (i32(trusted > states) * STATE) | (i32(out > trusted) * TRUSTED);
  if (sections === 0 || overflows) return start;

  // The length is a varint padded to four bytes, which is enough for 256 MiB.
  const size = i32(out - payload);
  const spread = (size & 0x7f) | ((size & 0x3f80) << 1) | ((size & 0x1fc000) << 2) | ((size >> 21) << 24);
  store<i32>(payload - 4, spread | 0x808080);
  store<u8>(payload, sections);
  report.lastFrame++;
  return out;
}

/** Writes the frames of the members in `mask` while they fit in `room` bytes, and returns the members that are left. */
export function writeFrames(mask: i32, room: usize, anyTrusted: bool): i32 {
  let out = frames;
  let left = mask;
  for (; left !== 0; left &= left - 1) {
    out = writeFrame(out, frames + room, reportOf(ctz(left)), anyTrusted);
    if (overflows) break;
  }
  length = i32(out - frames);
  return left;
}

/** The bytes that `writeFrames` has just written. */
export function framesLength(): i32 {
  return length;
}
