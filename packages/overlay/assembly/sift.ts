import {
  entries,
  get,
  leaves,
  maskOf,
  members,
  moveBytes,
  moveRuns,
  movers,
  newsOf,
  reports,
  set,
  setMask,
} from './layout';

// As in src/views/entry.ts, and `Change` in src/avatar-table.ts.
const SLOT_BITS = 21;
const SLOT_MASK = (1 << SLOT_BITS) - 1;
const ENDS_LINGERING = 16 | 32;

/** As in src/views/kernel.ts. */
class Report {
  viewStart: i32;
  viewLength: i32;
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

/** The hot loop: one pass over a view ages it and closes its gaps. Only leaving, which is rare, takes a branch. */
function siftView(report: Report, bit: i32, aging: i32, tooOld: i32): void {
  const view = entries + (report.viewStart << 2);
  const viewEnd = view + (report.viewLength << 2);
  let kept = view;
  let mover = movers;
  let allNews = 0;
  report.leaveCount = 0;
  for (let at = view; at < viewEnd; at += 4) {
    const entry = load<i32>(at);
    const other = entry & SLOT_MASK;
    const mask = maskOf(other);
    const news = newsOf(other);
    setMask(other, mask & ~bit);
    // All ones for one who is no neighbor now.
    const away = -i32((mask & bit) === 0);
    const aged = (entry + aging) & (away | SLOT_MASK);
    if (aged >= tooOld || (news & ENDS_LINGERING & away) !== 0) {
      set(leaves, report.leavesStart + report.leaveCount++, i32(at - view) >> 2);
      continue;
    }
    store<i32>(kept, aged);
    store<usize>(mover, kept);
    mover += i32(u32(news) > 255) << 2;
    allNews |= news;
    kept += 4;
  }
  report.viewLength = i32(kept - view) >> 2;
  report.moveCount = i32(mover - movers) >> 2;
  report.news = allNews;
}

/** The entries of an update's `move` section. */
function writeMoves(report: Report): void {
  let out = moveBytes + report.moveBytesStart;
  let next = entries + (report.viewStart << 2);
  for (let i = 0; i < report.moveCount; i++) {
    const at = usize(get(movers, i));
    let run = moveRuns + ((newsOf(load<i32>(at) & SLOT_MASK) >>> 8) << 2);
    const lengthAndFields = load<i32>(run);
    // Entries are four bytes apart, so the distance is the skip times four already.
    let head = i32(at - next) | (lengthAndFields & 3);
    next = at + 4;
    for (; head > 127; head >>= 7) store<u8>(out++, head | 128);
    store<u8>(out++, head);
    const end = out + (lengthAndFields >> 2);
    for (run += 4; out < end; out += 8, run += 8) store<u64>(out, load<u64>(run));
    out = end;
  }
  report.moveBytesEnd = i32(out - moveBytes);
}

/** Updates each member's view but for those who enter, whose bits stay in the masks. The result means nothing. */
export function sift(memberCount: i32, elapsedTicks: i32, lingerTicks: i32): i32 {
  const fetched = fetch(memberCount);
  let leavesStart = 0;
  let moveBytesStart = 0;
  for (let member = 0; member < memberCount; member++) {
    const report = reportOf(member);
    const mayLinger = (newsOf(get(members, member)) & ENDS_LINGERING) === 0;
    report.leavesStart = leavesStart;
    report.moveBytesStart = moveBytesStart;
    siftView(report, 1 << member, elapsedTicks << SLOT_BITS, (mayLinger ? lingerTicks + 1 : 1) << SLOT_BITS);
    writeMoves(report);
    leavesStart += report.leaveCount;
    moveBytesStart = (report.moveBytesEnd + 3) & ~3;
  }
  return fetched;
}
