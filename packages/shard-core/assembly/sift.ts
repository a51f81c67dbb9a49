import {
  changers,
  ENDS_LINGERING,
  get,
  leaves,
  MOVED,
  members,
  movers,
  NEW_STATE,
  NEW_TRUSTED,
  newsOf,
  reached,
  reportOf,
  SLOT_BITS,
  SLOT_MASK,
  set,
  setMask,
  shuffles,
  vectors,
  viewOf,
  wave,
} from './layout';

// The ends of three lists. They are no parameters, as the hot loop has no registers to spare.
let leavesEnd: usize = 0;
let moversEnd: usize = 0;
let changersEnd: usize = 0;

// The hot loop's constants, by their place in `vectors`. V8 would build any other vector anew in every round.
const BIT = 0;
const AGING = 1;
const OLDEST = 2;
const SLOTS = 3;
const TEXTS = 4;
const ENDINGS = 5;
const LANES = 6;

function setVector(place: i32, value: i32): void {
  v128.store(vectors + (place << 4), i32x4.splat(value));
}

function vector(place: i32): v128 {
  return v128.load(vectors + (place << 4));
}

/** Reads a word of each cache line, so that the processor waits for all views at once. */
function fetch(memberCount: i32): i32 {
  let any = 0;
  for (let member = 0; member < memberCount; member++) {
    const view = viewOf(reportOf(member));
    const last = reportOf(member).viewLength;
    any |= get(view, 0) | get(view, last >> 2) | get(view, last >> 1) | get(view, last - (last >> 2)) | get(view, last);
  }
  return any;
}

/** Lists the offsets of some of the four words from `first` on, and returns the list's new end. */
function list(end: usize, lanes: i32, first: usize, shuffleAt: usize, laneBits: v128): usize {
  v128.store(end, i32x4.add(i32x4.splat(i32(first)), v128.and(v128.load(shuffleAt + (lanes << 4)), laneBits)));
  return end + (popcnt(lanes) << 2);
}

/**
 * The hot loop: one pass over a view, four entries at a time, ages it and closes its gaps, and returns its new size in
 * bytes. It lists the offsets of those who move, who leave, and who have a new text. Only the last two take a branch.
 * It is exported so that it is not inlined, which makes V8 compute its arguments anew in every round.
 */
export function siftView(view: usize, size: usize): usize {
  const shuffleAt = shuffles;
  const bit = vector(BIT);
  const aging = vector(AGING);
  const oldest = vector(OLDEST);
  const slots = vector(SLOTS);
  const texts = vector(TEXTS);
  const endings = vector(ENDINGS);
  const laneBits = vector(LANES);
  let kept: usize = 0;
  let mover = moversEnd;
  for (let at: usize = 0; at < size; at += 16) {
    const entry = v128.load(view + at);
    const others = v128.and(entry, slots);
    const a = (load<i32>(view + at) & SLOT_MASK) << 3;
    const b = (load<i32>(view + at, 4) & SLOT_MASK) << 3;
    const c = (load<i32>(view + at, 8) & SLOT_MASK) << 3;
    const d = (load<i32>(view + at, 12) & SLOT_MASK) << 3;
    const low = v128.load64_lane(b, v128.load64_zero(a), 1);
    const high = v128.load64_lane(d, v128.load64_zero(c), 1);
    const masks = i32x4.shuffle(low, high, 0, 2, 4, 6);
    let news = i32x4.shuffle(low, high, 1, 3, 5, 7);
    const rest = v128.andnot(masks, bit);
    v128.store32_lane(a, rest, 0);
    v128.store32_lane(b, rest, 1);
    v128.store32_lane(c, rest, 2);
    v128.store32_lane(d, rest, 3);

    const lingered = v128.or(i32x4.add(entry, aging), v128.and(news, endings));
    let aged = v128.or(others, v128.and(lingered, i32x4.eq(masks, rest)));
    const young = i32x4.min_u(aged, oldest);
    let next = kept + 16;
    if (v128.any_true(v128.or(v128.xor(young, aged), v128.and(news, texts)))) {
      const staying = i32x4.bitmask(i32x4.eq(young, aged));
      const shuffle = v128.load(shuffleAt + (staying << 4));
      aged = i8x16.swizzle(aged, shuffle);
      news = i8x16.swizzle(news, shuffle);
      leavesEnd = list(leavesEnd, staying ^ 15, at, shuffleAt, laneBits);
      const changing = i32x4.bitmask(i32x4.neg(v128.and(news, texts)));
      changersEnd = list(changersEnd, changing, kept, shuffleAt, laneBits);
      next = kept + (popcnt(staying) << 2);
    }
    v128.store(view + kept, aged);
    mover = list(mover, i32x4.bitmask(i32x4.shl(news, 31 - ctz(MOVED))), kept, shuffleAt, laneBits);
    kept = next;
  }
  moversEnd = mover;
  return kept;
}

/**
 * Updates each member's view but for those who enter, whose bits stay in the masks. A view's room is a multiple of four
 * entries, and the last four are filled up with `noSlot`, as a neighbor without news. The result means nothing.
 */
export function sift(memberCount: i32, elapsedTicks: i32, lingerTicks: i32, noSlot: i32): i32 {
  const fetched = fetch(memberCount);
  leavesEnd = leaves;
  moversEnd = movers;
  changersEnd = changers;
  setVector(AGING, elapsedTicks << SLOT_BITS);
  setVector(SLOTS, SLOT_MASK);
  setVector(TEXTS, NEW_STATE | NEW_TRUSTED);
  setVector(ENDINGS, ENDS_LINGERING);
  setVector(LANES, 12);
  setMask(noSlot, -1);
  for (let member = 0; member < memberCount; member++) {
    const report = reportOf(member);
    const view = viewOf(report);
    const filled = -report.viewLength & 3;
    if (filled > 0) {
      const last = view + ((report.viewLength & ~3) << 2);
      const isFilling = i32x4.gt_s(i32x4(0, 1, 2, 3), i32x4.splat(3 - filled));
      v128.store(last, v128.bitselect(i32x4.splat(noSlot), v128.load(last), isFilling));
    }
    setVector(BIT, 1 << member);
    setVector(OLDEST, ((newsOf(get(members, member)) & ENDS_LINGERING ? 1 : lingerTicks + 1) << SLOT_BITS) - 1);
    report.leavesStart = i32(leavesEnd - leaves) >> 2;
    report.moversStart = i32(moversEnd - movers) >> 2;
    report.changersStart = i32(changersEnd - changers) >> 2;
    report.viewLength = report.stayCount = (i32(siftView(view, (report.viewLength + filled) << 2)) >> 2) - filled;
    report.leaveCount = (i32(leavesEnd - leaves) >> 2) - report.leavesStart;
    report.moveCount = (i32(moversEnd - movers) >> 2) - report.moversStart;
    report.changerCount = (i32(changersEnd - changers) >> 2) - report.changersStart;
  }
  for (let leave = leaves; leave < leavesEnd; leave += 4) store<i32>(leave, load<i32>(leave) >> 2);
  return fetched;
}

/** Appends what `collect` has left to the views. The bits of members that lack the room stay in `wave`, and are returned. */
export function enter(count: i32): i32 {
  let allFull = 0;
  for (let i = 0; i < count; i++) {
    let full = 0;
    for (let bits = get(wave, i); bits !== 0; bits &= bits - 1) {
      const report = reportOf(ctz(bits));
      if (report.viewLength < report.viewRoom) set(viewOf(report), report.viewLength++, get(reached, i));
      else full |= bits & -bits;
    }
    set(wave, i, full);
    allFull |= full;
  }
  return allFull;
}
