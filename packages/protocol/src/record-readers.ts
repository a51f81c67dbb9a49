// The records that need no memory of earlier ones.
import { type ByteReader, DecodeError } from './byte-reader.ts';
import { isJsonObject, parseJson } from './json.ts';
import type { ServerMessage } from './messages.ts';

export function readMessage(reader: ByteReader): Extract<ServerMessage, { type: 'message' }> {
  return { type: 'message', from: reader.text(), data: parseJson(reader.text()) };
}

export function readMessageToMany(reader: ByteReader): Extract<ServerMessage, { type: 'message' }> {
  const to: number[] = [];
  const message = { ...readMessage(reader), to };
  for (let left = reader.varint(); left > 0; left--) to.push(reader.varint());
  return message;
}

export function readReply(type: string | undefined, reader: ByteReader): ServerMessage | undefined {
  if (!type) return undefined;
  const fields = parseJson(reader.rest());
  if (!isJsonObject(fields) || 'type' in fields) throw new DecodeError(`the ${type} record is malformed`);
  return { type, ...fields } as ServerMessage;
}
