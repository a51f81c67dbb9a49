// Breadth-first search from a group of slots at once, each with its own bit. Slots that lie together reach
// mostly the same others, so a group costs about a third of as many single searches.
import {
  adjacent,
  GROUP_SIZE,
  get,
  linkEnd,
  maskOf,
  members,
  reached,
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

function spread(known: i32): i32 {
  const links = adjacent;
  const list = reached;
  for (let i = 0; i < known; i++) set(wave, i, maskOf(get(list, i)));
  let tail = list + (known << 2);
  for (let i = 0; i < known; i++) {
    const slot = get(list, i);
    const bits = get(wave, i);
    for (let edge = links + (get(start, slot) << 2), end = links + (get(linkEnd, slot) << 2); edge < end; edge += 4) {
      // No branch: whether a slot is new is a coin toss that the processor would keep losing.
      const other = load<i32>(edge);
      const mask = maskOf(other);
      store<i32>(tail, other);
      tail += i32(mask === 0) << 2;
      setMask(other, mask | bits);
    }
  }
  return i32(tail - list) >> 2;
}

/** Sets each member's bit on all others within `hops` links of it, and returns how many slots were reached. */
export function search(memberCount: i32, hops: i32): i32 {
  for (let member = 0; member < memberCount; member++) {
    set(reached, member, get(members, member));
    setMask(get(members, member), 1 << member);
  }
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
