import type { ByteReader, ByteWriter } from '@kiwano/protocol';

/** Avatars by their proxy and its numbers for them. */
export interface Receivers {
  proxy: string;
  sessions: number[];
}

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
