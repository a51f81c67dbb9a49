import type { Call } from '@kiwano/rpc/messages';
import { ObjectWrite, WriteOutcome } from './messages.pb.ts';

/** From an allocator to a coordinator. */
export const WRITE_OBJECT: Call<ObjectWrite, WriteOutcome> = {
  name: 'WriteObject',
  request: ObjectWrite,
  reply: WriteOutcome,
  timeoutMs: 5000,
};
