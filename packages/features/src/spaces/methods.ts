import type { Call } from '@kiwano/rpc/messages';
import { CountReply, CountRequest } from './messages.pb.ts';

export const COUNT_SPACES: Call<CountRequest, CountReply> = {
  name: 'CountSpaces',
  request: CountRequest,
  reply: CountReply,
  timeoutMs: 1000,
};
