// Breadth-first search from a group of slots at once, each with its own bit. Slots that lie together reach
// mostly the same others, so a group costs about a third of as many single searches.
import {
  adjacent,
  GROUP_SIZE,
  get,
  linkEnd,
  links,
  MAX_LISTED_LINKS,
  MAX_LISTED_SLOTS,
  maskOf,
  members,
  reached,
  SLOT_BITS,
  SLOT_MASK,
  set,
  setMask,
  start,
  waiting,
  wave,
} from './layout';

/**
 * Takes up to 32 waiting slots from `seed` on, and returns their count. It grows the group along links,
 * since slot order says less and less about place as avatars walk.
 */
export function gather(seed: i32, size: i32): i32 {
  let next = seed;
  let count = 0;
  for (let head = 0; count < GROUP_SIZE; head++) {
    if (head === count) {
      while (next < size && get(waiting, next) === 0) next++;
      if (next === size) break;
      set(waiting, next, 0);
      set(members, count++, next);
    }
    const slot = get(members, head);
    for (let edge = get(start, slot), end = get(linkEnd, slot); edge < end && count < GROUP_SIZE; edge++) {
      const other = get(adjacent, edge);
      set(members, count, other);
      count += get(waiting, other);
      set(waiting, other, 0);
    }
  }
  return count;
}

// The links of the first slots in `reached` lie in one list, each with its source's place above the slot that it leads
// to. A loop over one slot's links would end at a turn that the processor cannot foresee, in every hop.
let listedSlots = 0;
let listEnd: usize = 0;

function listLinks(known: i32): void {
  let end = listEnd;
  let i = listedSlots;
  for (const last = min(known, MAX_LISTED_SLOTS); i < last; i++) {
    const slot = get(reached, i);
    const count = get(linkEnd, slot) - get(start, slot);
    if (count > MAX_LISTED_LINKS) break;
    const from = adjacent + (get(start, slot) << 2);
    const source = i32x4.splat(i << SLOT_BITS);
    v128.store(end, v128.or(v128.load(from), source));
    v128.store(end, v128.or(v128.load(from, 16), source), 16);
    v128.store(end, v128.or(v128.load(from, 32), source), 32);
    if (count > 12) v128.store(end, v128.or(v128.load(from, 48), source), 48);
    end += count << 2;
  }
  listedSlots = i;
  listEnd = end;
}

/** Adds a slot to the list that ends at `tail` if it is new, and returns the list's end. */
function reach(slot: i32, bits: i32, tail: usize): usize {
  // No branch: whether a slot is new is a coin toss that the processor would keep losing.
  const mask = maskOf(slot);
  store<i32>(tail, slot);
  setMask(slot, mask | bits);
  return tail + (i32(mask === 0) << 2);
}

function spread(known: i32): i32 {
  const bitsOf = wave;
  for (let i = 0; i < known; i++) set(bitsOf, i, maskOf(get(reached, i)));
  const oldEnd = listEnd;
  listLinks(known);
  for (let at = links; at < oldEnd; at += 4) {
    const link = load<i32>(at);
    setMask(link & SLOT_MASK, maskOf(link & SLOT_MASK) | get(bitsOf, link >> SLOT_BITS));
  }
  let tail = reached + (known << 2);
  for (let at = oldEnd, end = listEnd; at < end; at += 4) {
    const link = load<i32>(at);
    tail = reach(link & SLOT_MASK, get(bitsOf, link >> SLOT_BITS), tail);
  }
  for (let i = listedSlots; i < known; i++) {
    const slot = get(reached, i);
    for (let edge = get(start, slot), end = get(linkEnd, slot); edge < end; edge++)
      tail = reach(get(adjacent, edge), get(bitsOf, i), tail);
  }
  return i32(tail - reached) >> 2;
}

/** Sets each member's bit on all others within `hops` links of it, and returns how many slots were reached. */
export function search(memberCount: i32, hops: i32): i32 {
  for (let member = 0; member < memberCount; member++) {
    set(reached, member, get(members, member));
    setMask(get(members, member), 1 << member);
  }
  listedSlots = 0;
  listEnd = links;
  let count = memberCount;
  for (let hop = 0; hop < hops; hop++) count = spread(count);
  for (let member = 0; member < memberCount; member++) {
    const slot = get(members, member);
    setMask(slot, maskOf(slot) & ~(1 << member));
  }
  return count;
}

/** Clears the masks. It leaves the slots that still had bits in `reached`, and the bits in `wave`, and returns their count. */
export function collect(reachedCount: i32): i32 {
  let count = 0;
  for (let i = 0; i < reachedCount; i++) {
    const slot = get(reached, i);
    const mask = maskOf(slot);
    setMask(slot, 0);
    set(reached, count, slot);
    set(wave, count, mask);
    count += i32(mask !== 0);
  }
  return count;
}
