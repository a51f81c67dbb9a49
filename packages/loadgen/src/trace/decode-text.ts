import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';
import { chardet } from 'jschardet';

/** Numbers are the same in every old code page, and different ids stay different in Windows-1252. */
const ENCODINGS = {
  includeEncodings: ['utf-8', 'utf-16-le', 'utf-16-be', 'cp1252'],
  maxBytes: Number.MAX_SAFE_INTEGER,
};

/** The two libraries spell UTF-16's names differently. */
export function decodeText(bytes: Uint8Array): string {
  return legacyHookDecode(bytes, chardet.detect(bytes, ENCODINGS).encoding?.replace('16-', '16'));
}
