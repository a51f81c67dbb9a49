import type { ByteReader, ByteWriter } from '@kiwano/protocol';
import type { FrameBatch, InputBatch } from './generated/kiwano/v1/proxy.ts';
import type { Receivers } from './generated/kiwano/v1/reach.ts';

const NO_BYTES = new Uint8Array(0);

/** For what travels in a batch of its own. */
export const emptyInputBatch = (): InputBatch => ({ inserts: [], inputs: NO_BYTES, drops: [] });
export const emptyFrameBatch = (): FrameBatch => ({ status: undefined, unixMs: 0, frames: NO_BYTES, mail: [] });

export function writeReceivers(out: ByteWriter, receivers: Receivers[]): void {
  out.varint(receivers.length);
  for (const { proxy, sessions } of receivers) {
    out.text(proxy);
    out.varint(sessions.length);
    for (const session of sessions) out.varint(session);
  }
}

export function readReceivers(reader: ByteReader): Receivers[] {
  return Array.from({ length: reader.varint() }, () => ({
    proxy: reader.text(),
    sessions: Array.from({ length: reader.varint() }, () => reader.varint()),
  }));
}
