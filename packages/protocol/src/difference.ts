import { ByteWriter } from './byte-writer.ts';
import { DIFFERENCE_MARK } from './wire.ts';

const COMMA = 0x2c;

const out = new ByteWriter();

/** Every piece must be UTF-8 by itself, so no edit begins or ends at such a byte. */
const isInsideCharacter = (byte: number | undefined): boolean => ((byte ?? 0) & 0xc0) === 0x80;

/** The bytes on which the starts of two ranges agree, in whole characters. */
function sameHead(a: Uint8Array, aStart: number, b: Uint8Array, bStart: number, most: number): number {
  let count = 0;
  while (count < most && a[aStart + count] === b[bStart + count]) count++;
  while (count > 0 && isInsideCharacter(b[bStart + count])) count--;
  return count;
}

function sameTail(a: Uint8Array, aEnd: number, b: Uint8Array, bEnd: number, most: number): number {
  let count = 0;
  while (count < most && a[aEnd - count - 1] === b[bEnd - count - 1]) count++;
  while (count > 0 && isInsideCharacter(b[bEnd - count])) count--;
  return count;
}

function nextComma(json: Uint8Array, start: number, end: number): number {
  let at = start;
  while (at < end && json[at] !== COMMA) at++;
  return at;
}

/**
 * What to send a client that holds the JSON text `base`: the difference to `next` if that is shorter, or else `next`.
 * The texts are taken to agree again at the next comma, which finds each changed value in linear time.
 */
export function differenceOrWhole(base: Uint8Array, next: Uint8Array): Uint8Array {
  const tail = sameTail(base, base.length, next, next.length, Math.min(base.length, next.length));
  const [baseEnd, nextEnd] = [base.length - tail, next.length - tail];
  out.length = 0;
  out.byte(DIFFERENCE_MARK);
  for (let from = 0, to = 0; (from < baseEnd || to < nextEnd) && out.length < next.length; ) {
    const kept = sameHead(base, from, next, to, Math.min(baseEnd - from, nextEnd - to));
    from += kept;
    to += kept;
    let [fromEnd, toEnd] = [nextComma(base, from, baseEnd), nextComma(next, to, nextEnd)];
    if (fromEnd === baseEnd || toEnd === nextEnd) [fromEnd, toEnd] = [baseEnd, nextEnd];
    const same = sameTail(base, fromEnd, next, toEnd, Math.min(fromEnd - from, toEnd - to));
    out.varint(kept);
    out.varint(toEnd - same - to);
    out.raw(next, to, toEnd - same);
    out.varint(fromEnd - same - from);
    [from, to] = [fromEnd - same, toEnd - same];
  }
  return out.length < next.length ? out.take() : next;
}
