import { isJsonObject } from './json.ts';

/** A double holds every whole number of up to 15 digits, so most texts need no closer look. */
const LONG_INTEGER = /[:,[]\s*-?\d{16}/;

const JSON_FIELDS = ['state', 'data', 'trusted', 'private', 'fields'];
const TOKEN = /"[^"\\]*(?:\\.[^"\\]*)*"|[[\]{}:]|-?\d[\d.eE+-]*/g;

/** Whether this is a whole number that would be passed on with other digits. */
function isRounded(token: string): boolean {
  return /^-?\d{16,}$/.test(token) && String(Number(token)) !== token;
}

/**
 * Takes a message and the JSON text that it was parsed from. If parsing has rounded a whole number in its `state` or
 * `data`, that field becomes a bigint, which `checkState` and `checkData` refuse.
 */
export function markRoundedIntegers<Value>(message: Value, text: string): Value {
  if (!LONG_INTEGER.test(text) || !isJsonObject(message)) return message;
  let depth = 0;
  let previous = '';
  let field = '';
  for (const token of text.match(TOKEN) ?? []) {
    if (token === '{' || token === '[') depth++;
    else if (token === '}' || token === ']') depth--;
    else if (token === ':' && depth === 1) field = JSON.parse(previous);
    else if (JSON_FIELDS.includes(field) && isRounded(token)) Object.assign(message, { [field]: 0n });
    previous = token;
  }
  return message;
}
