import { ByteWriter, ServerDecoder, ServerRecord } from '@kiwano/protocol';
import { FrameKind, PackedReader } from '@kiwano/rpc/messages';

/** Keeps the views of every so many clients, from the bytes that they are sent. */
export function watchers(every = 1) {
  const clients = new Map();
  const onBatch = ({ frames }) => {
    for (const frame = new PackedReader(frames); frame.next(); ) {
      if (frame.session % every !== 0 || frame.kind !== FrameKind.update) continue;
      if (!clients.has(frame.session)) clients.set(frame.session, { decoder: new ServerDecoder(), view: new Map() });
      const { decoder, view } = clients.get(frame.session);
      const record = new ByteWriter();
      record.byte(ServerRecord.update);
      record.sized(Buffer.concat([Uint8Array.of(0), frame.payload()]));
      const [{ leave = [], enter = [], move = [], state = [] }] = decoder.decode(record.view());
      for (const id of leave) view.delete(id);
      for (const entry of enter) view.set(entry.id, entry);
      for (const entry of [...move, ...state]) Object.assign(view.get(entry.id), entry);
    }
  };
  return { clients, onBatch };
}
