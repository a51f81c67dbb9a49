// React Native and jsdom lack `TextDecoder` or `TextEncoder`. The URI functions convert UTF-8 in every runtime.

/** Throws unless the text is well-formed, as all JSON text is. */
export function encodeText(text: string): Uint8Array {
  return Uint8Array.from(unescape(encodeURIComponent(text)), (byte) => byte.charCodeAt(0));
}

/** Throws unless the bytes are UTF-8. */
export function decodeText(bytes: Uint8Array, start: number, end: number): string {
  let text = '';
  for (let at = start; at < end; at++) text += String.fromCharCode(bytes[at]);
  return decodeURIComponent(escape(text));
}
