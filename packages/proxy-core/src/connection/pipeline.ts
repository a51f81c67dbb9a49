import type { ClientMessage, Refusal } from '@kiwano/protocol';

/** Messages that may follow a `join` or `watch` before it is answered. */
const MAX_PIPELINED = 128;

const TOO_EAGER: Refusal = {
  code: 'rate_limited',
  message: 'too many messages before the welcome',
  retryAfterMs: 1000,
};

/** Keeps a message until the welcome, or says why not. */
export function pipeline(waiting: ClientMessage[], message: ClientMessage): Refusal | undefined {
  const last = waiting.at(-1);
  if (message.type === 'move' && last?.type === 'move' && last.ref === undefined) Object.assign(last, message);
  else if (waiting.length < MAX_PIPELINED) waiting.push(message);
  else return TOO_EAGER;
  return undefined;
}
