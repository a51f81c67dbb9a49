import type { ClientMessage, Refusal } from '@kiwano/protocol';

/** Messages that may follow a `join`, `watch` or `travel` before it is answered. */
const MAX_PIPELINED = 128;

const TOO_EAGER: Refusal = {
  code: 'rate_limited',
  message: 'too many messages wait for the welcome, or for an earlier one',
  retryAfterMs: 1000,
};

/** Keeps a message until that answer, or says why not. */
export function pipeline(waiting: ClientMessage[], message: ClientMessage): Refusal | undefined {
  const last = waiting.at(-1);
  if (message.type === 'move' && last?.type === 'move' && last.ref === undefined) Object.assign(last, message);
  else if (waiting.length < MAX_PIPELINED) waiting.push(message);
  else return TOO_EAGER;
  return undefined;
}
