import type { Call } from '@kiwano/rpc/messages';
import {
  Command,
  FindReply,
  FindRequest,
  IdentifyReply,
  IdentifyRequest,
  Receipt,
  SurveyReply,
  SurveyRequest,
} from './messages.pb.ts';

// From an allocator to a shard, which answers between two ticks.
export const FIND: Call<FindRequest, FindReply> = {
  name: 'Find',
  request: FindRequest,
  reply: FindReply,
  timeoutMs: 1000,
};
export const SURVEY: Call<SurveyRequest, SurveyReply> = {
  name: 'Survey',
  request: SurveyRequest,
  reply: SurveyReply,
  timeoutMs: 1000,
};
export const IDENTIFY: Call<IdentifyRequest, IdentifyReply> = {
  name: 'Identify',
  request: IdentifyRequest,
  reply: IdentifyReply,
  timeoutMs: 1000,
};

/** It fails unless the proxy confirms the command. A kick also succeeds while the avatar's proxy is away. */
export const PASS_COMMAND: Call<Command, Receipt> = { name: 'Pass', request: Command, reply: Receipt, timeoutMs: 2000 };
