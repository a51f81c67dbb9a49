import { TraceError } from './trace.ts';

const NOT_TEXT: [magic: string, cause: string][] = [
  ['PK\x03\x04', 'this is a workbook or a zip archive; save or unpack it as CSV'],
  ['\xd0\xcf\x11\xe0', 'this is a workbook; save it as CSV'],
  ['\x1f\x8b', 'this is compressed with gzip; unpack it first'],
  ['PAR1', 'this is a Parquet file; export it as CSV'],
];

/** The text of a file in any usual encoding, without its byte-order mark, and with `\n` for every line end. */
export function decodeText(bytes: Uint8Array): string {
  const start = String.fromCharCode(...bytes.subarray(0, 4));
  for (const [magic, cause] of NOT_TEXT) if (start.startsWith(magic)) throw new TraceError(cause);
  const text = decode(bytes, start).replace(/\r\n?/g, '\n');
  if (text.trim() === '') throw new TraceError('the file is empty');
  return text;
}

function decode(bytes: Uint8Array, start: string): string {
  // Without a mark, UTF-16 shows by the zero half of its first letter.
  if (start.startsWith('\xff\xfe') || start[1] === '\0') return new TextDecoder('utf-16le').decode(bytes);
  if (start.startsWith('\xfe\xff') || start[0] === '\0') return new TextDecoder('utf-16be').decode(bytes);
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(bytes);
  } catch {
    // Numbers are the same in every old code page, and different ids stay different in this one.
    return new TextDecoder('windows-1252').decode(bytes);
  }
}
