import { entries, get, leaves, maskOf, members, moveBytes, moveRuns, movers, newsOf, reports, setMask } from './layout';

// As in src/views/entry.ts, and `News` in src/views/kernel.ts.
const SLOT_BITS = 21;
const SLOT_MASK = (1 << SLOT_BITS) - 1;
const ANY_NEWS = 4;
const ENDS_LINGERING = 1 << 31;
const RUN_SHIFT = 4;

// The ends of two lists. They are no parameters, as the hot loop has no registers to spare.
let leavesEnd: usize = 0;
let moversEnd: usize = 0;

/** As in src/views/kernel.ts. */
class Report {
  viewStart: i32;
  viewLength: i32;
  timed: i32;
  news: i32;
  leavesStart: i32;
  leaveCount: i32;
  moveCount: i32;
  moveBytesStart: i32;
  moveBytesEnd: i32;
}

function reportOf(member: i32): Report {
  return changetype<Report>(reports + member * offsetof<Report>());
}

/** Reads a word of each cache line, so that the processor waits for all views at once. */
function fetch(memberCount: i32): i32 {
  let any = 0;
  for (let member = 0; member < memberCount; member++) {
    const view = entries + (reportOf(member).viewStart << 2);
    const last = reportOf(member).viewLength;
    any |= get(view, 0) | get(view, last >> 2) | get(view, last >> 1) | get(view, last - (last >> 2)) | get(view, last);
  }
  return any;
}

/**
 * The hot loop: one pass over a view ages it and closes its gaps, and returns its new end. It lists the addresses of
 * those who leave, the only case that takes a branch, and of those with news. It is exported so that it is not
 * inlined, which makes V8 compute its arguments anew in every round.
 */
export function siftView(view: usize, viewEnd: usize, bit: i32, aging: i32, tooOld: u32): usize {
  let kept = view;
  let mover = movers;
  for (let at = view; at < viewEnd; at += 4) {
    const entry = load<i32>(at);
    const other = entry & SLOT_MASK;
    const mask = maskOf(other);
    const news = newsOf(other);
    setMask(other, mask ^ (mask & bit));
    const aged = select<u32>(other, (entry + aging) | (news & ENDS_LINGERING), mask & bit);
    if (aged >= tooOld) {
      store<usize>(leavesEnd, at);
      leavesEnd += 4;
      continue;
    }
    store<u32>(kept, aged);
    store<usize>(mover, kept);
    mover += news & ANY_NEWS;
    kept += 4;
  }
  moversEnd = mover;
  return kept;
}

/** The entries of an update's `move` section. */
function writeMoves(report: Report, view: usize): void {
  let out = moveBytes + report.moveBytesStart;
  let next = view;
  let count = 0;
  let allNews = 0;
  const unwanted = 1 - report.timed;
  for (let mover = movers, last = moversEnd; mover < last; mover += 4) {
    const at = load<usize>(mover);
    const news = newsOf(load<i32>(at) & SLOT_MASK) & ~ENDS_LINGERING;
    allNews |= news;
    if (news >> RUN_SHIFT === 0) continue;
    let run = moveRuns + ((news >> RUN_SHIFT) << 2);
    const lengthAndFields = load<i32>(run);
    // Entries are four bytes apart, so the distance is the skip times four already.
    let head = i32(at - next) | (lengthAndFields & 3);
    next = at + 4;
    for (; head > 127; head >>= 7) store<u8>(out++, head | 128);
    store<u8>(out++, head);
    const end = out + (lengthAndFields >> 2) - unwanted;
    for (run += 4; out < end; out += 8, run += 8) store<u64>(out, load<u64>(run));
    out = end;
    count++;
  }
  report.moveCount = count;
  report.news = allNews;
  report.moveBytesEnd = i32(out - moveBytes);
}

/** Updates each member's view but for those who enter, whose bits stay in the masks. The result means nothing. */
export function sift(memberCount: i32, elapsedTicks: i32, lingerTicks: i32): i32 {
  const fetched = fetch(memberCount);
  let moveBytesStart = 0;
  leavesEnd = leaves;
  for (let member = 0; member < memberCount; member++) {
    const report = reportOf(member);
    const view = entries + (report.viewStart << 2);
    const tooOld = (newsOf(get(members, member)) & ENDS_LINGERING ? 1 : lingerTicks + 1) << SLOT_BITS;
    const firstLeave = leavesEnd;
    const viewEnd = siftView(view, view + (report.viewLength << 2), 1 << member, elapsedTicks << SLOT_BITS, tooOld);
    for (let leave = firstLeave; leave < leavesEnd; leave += 4) store<i32>(leave, i32(load<usize>(leave) - view) >> 2);
    report.viewLength = i32(viewEnd - view) >> 2;
    report.leavesStart = i32(firstLeave - leaves) >> 2;
    report.leaveCount = i32(leavesEnd - firstLeave) >> 2;
    report.moveBytesStart = moveBytesStart;
    writeMoves(report, view);
    moveBytesStart = (report.moveBytesEnd + 3) & ~3;
  }
  return fetched;
}
