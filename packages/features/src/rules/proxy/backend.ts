import { isJsonObject } from '@kiwano/protocol';
import { Refusal } from '@kiwano/server';
import type { RuleAvatar } from './rule-avatar.ts';

/** Posts one request to `--backend-url`, and rejects unless it is answered in time. */
export type PostToBackend = (type: 'join' | 'call', data: object) => Promise<{ status: number; text: string }>;

/** Stands for the result of a call that the backend does not know. */
export const UNKNOWN_CALL = Symbol('unknown call');

const REPLY_MEMBERS = ['update', 'teleport', 'result'];

function parseReply(text: string): Record<string, unknown> {
  const reply: unknown = text.trim() === '' ? {} : JSON.parse(text);
  if (!isJsonObject(reply)) throw new Error("the backend's reply must be empty or a JSON object");
  return reply;
}

/** A 403 need not come with JSON. */
function messageOf(text: string): string | undefined {
  try {
    const { message } = parseReply(text);
    return typeof message === 'string' ? message : undefined;
  } catch {
    return undefined;
  }
}

/** Acts as a hook would: it asks the backend, applies its reply to the avatar, and returns its `result`. */
export async function askBackend(
  post: PostToBackend,
  avatar: RuleAvatar,
  call?: { name: string; data: unknown },
): Promise<unknown> {
  const { status, text } = await post(call ? 'call' : 'join', { avatar, ...call });
  if (status === 403) throw new Refusal(messageOf(text));
  if (status === 404 && call) return UNKNOWN_CALL;
  if (status < 200 || status > 299) throw new Error(`the backend answered with status ${status}`);

  const reply = parseReply(text);
  // A reply such as {"allow": false} must not be taken for a yes.
  const stray = Object.keys(reply).find((key) => !REPLY_MEMBERS.includes(key));
  if (stray !== undefined)
    throw new Error(`the backend's reply has ${stray}, and may only have ${REPLY_MEMBERS.join(', ')}`);
  if (reply.update != null) void avatar.update(reply.update);
  if (reply.teleport != null) await avatar.teleport(reply.teleport);
  return call && reply.result;
}
