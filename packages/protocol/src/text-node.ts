import { TextDecoder, TextEncoder } from 'node:util';

const encoder = new TextEncoder();
const decoder = new TextDecoder('utf-8', { fatal: true, ignoreBOM: true });

/** Up to this size a loop over ASCII beats a call to `TextDecoder`, and V8 keeps the joined string flat. */
const MAX_SHORT_TEXT_BYTES = 12;

export function encodeText(text: string): Uint8Array {
  return encoder.encode(text);
}

/** Throws unless the bytes are UTF-8. */
export function decodeText(bytes: Uint8Array, start: number, end: number): string {
  if (end - start <= MAX_SHORT_TEXT_BYTES) {
    let text = '';
    for (let at = start; at < end && bytes[at] < 128; at++) text += String.fromCharCode(bytes[at]);
    if (text.length === end - start) return text;
  }
  return decoder.decode(bytes.subarray(start, end));
}
