import { encodeText } from '#text';
import { DecodeError } from './byte-reader.ts';

/** A value as UTF-8 JSON text. What JSON cannot express, such as `undefined`, becomes `null`. */
export function encodeJson(value: unknown): Uint8Array {
  return encodeText(JSON.stringify(value) ?? 'null');
}

/** The value of JSON text inside a binary frame, where no text at all stands for `null`. */
export function parseJson(text: string): unknown {
  if (text === '') return null;
  try {
    return JSON.parse(text);
  } catch {
    throw new DecodeError('text is not JSON');
  }
}

export function isJsonObject(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}
