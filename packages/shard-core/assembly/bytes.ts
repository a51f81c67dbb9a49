// Each function that writes returns the address after what it wrote.

export function putVarint(out: usize, value: u32): usize {
  let at = out;
  let rest = value;
  for (; rest > 127; rest >>= 7) store<u8>(at++, rest | 128);
  store<u8>(at, rest);
  return at + 1;
}

/** It may spoil 16 bytes more. */
export function copy(out: usize, from: usize, length: usize): usize {
  v128.store(out, v128.load(from));
  for (let done: usize = 16; done < length; done += 16) v128.store(out + done, v128.load(from + done));
  return out + length;
}

/** The address after a varint count and that many bytes. */
export function endOfSized(sized: usize): usize {
  let at = sized;
  let length = 0;
  for (let shift = 0, byte = 128; byte > 127; shift += 7) {
    byte = load<u8>(at++);
    length |= (byte & 127) << shift;
  }
  return at + length;
}

/** Puts the count ahead of a section's entries, which began a byte after `start`. An empty section is taken back. */
export function closeSection(start: usize, end: usize, count: i32): usize {
  if (count < 128) {
    store<u8>(start, count);
    return count === 0 ? start : end;
  }
  const more: usize = count < 1 << 14 ? 1 : 2;
  memory.copy(start + 1 + more, start + 1, end - start - 1);
  putVarint(start, count);
  return end + more;
}
