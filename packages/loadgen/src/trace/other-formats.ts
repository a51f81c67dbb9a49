/** Matched against a file's first bytes. */
const BINARY: [start: string, advice: string][] = [
  ['PK\x03\x04', 'this is a workbook or a zip archive; save or unpack it as CSV'],
  ['\xd0\xcf\x11\xe0', 'this is a workbook; save it as CSV'],
  ['\x1f\x8b', 'this is compressed with gzip; unpack it first'],
  ['PAR1', 'this is a Parquet file; export it as CSV'],
];

/** By the first and last character, which a table may have too. So this only explains a failure to read one. */
const TEXT: Record<string, string> = { '{}': 'JSON', '[]': 'JSON', '<>': 'XML' };

export function binaryFormatAdvice(bytes: Uint8Array): string | undefined {
  return BINARY.find(([start]) => String.fromCharCode(...bytes.subarray(0, 4)).startsWith(start))?.[1];
}

export function textFormatAdvice(text: string): string | undefined {
  const format = TEXT[`${text.trimStart()[0]}${text.trimEnd().at(-1)}`];
  return format && `this is ${format}; convert it to CSV, with one row per avatar and time`;
}
