// The records that need no memory of earlier ones.
import { encodeText } from '#text';
import { ByteReader, DecodeError } from './byte-reader.ts';
import { isJsonObject, parseJson } from './json.ts';
import type { ServerMessage } from './messages.ts';
import { DIFFERENCE_MARK } from './wire.ts';

export function readMessage(reader: ByteReader): Extract<ServerMessage, { type: 'message' }> {
  return { type: 'message', from: reader.text(), data: parseJson(reader.text()) };
}

export function readMessageToMany(reader: ByteReader): Extract<ServerMessage, { type: 'message' }> {
  const to: number[] = [];
  const message = { ...readMessage(reader), to };
  for (let left = reader.varint(); left > 0; left--) to.push(reader.varint());
  return message;
}

/** JSON text that is whole, or a difference to `base`. */
export function readChangedText(reader: ByteReader, base: string = ''): string {
  const edits = new ByteReader(reader.sized());
  if (edits.bytes[0] !== DIFFERENCE_MARK) return edits.rest();
  const old = new ByteReader(encodeText(base));
  let text = '';
  for (edits.byte(); !edits.done; old.skip(edits.varint())) text += old.utf8(edits.varint()) + edits.text();
  return text + old.rest();
}

export function readReply(type: string | undefined, reader: ByteReader): ServerMessage | undefined {
  if (!type) return undefined;
  const fields = parseJson(reader.rest());
  if (!isJsonObject(fields) || 'type' in fields) throw new DecodeError(`the ${type} record is malformed`);
  return { type, ...fields } as ServerMessage;
}
