import { BinaryWriter } from '@bufbuild/protobuf/wire';
import { Chunk, ShardServiceService } from './generated/kiwano/v1/services.ts';

export interface Codec<Message> {
  encode(message: Message, writer?: BinaryWriter): BinaryWriter;
  decode(bytes: Uint8Array): Message;
}

/** A writer that has held more than this, as for a split, is not kept. */
const KEPT_BYTES = 8 * 1024 * 1024;

let writer = new BinaryWriter();

/** Allocates only the result. Short-lived buffers count towards V8's next full collection, and a tick's are large. */
export function encode<Message>(codec: Codec<Message>, message: Message): Uint8Array {
  const bytes = codec.encode(message, writer).finish();
  if (bytes.length > KEPT_BYTES) writer = new BinaryWriter();
  return bytes;
}

function serializeChunk(chunk: Chunk): Buffer {
  const { buffer, byteOffset, length } = encode(Chunk, chunk);
  return Buffer.from(buffer, byteOffset, length);
}

const lean = { requestSerialize: serializeChunk, responseSerialize: serializeChunk };

/** As generated, but for two copies of every chunk. */
export const SHARD_SERVICE = {
  ...ShardServiceService,
  peerLink: { ...ShardServiceService.peerLink, ...lean },
  proxyLink: { ...ShardServiceService.proxyLink, ...lean },
};
