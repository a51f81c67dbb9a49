import type { ClientMessage, Refusal } from '@kiwano/protocol';

/** Messages that may follow a `join`, `watch` or `travel` before it is answered. */
const MAX_PIPELINED = 128;

/** Moves that follow a move have this much room of their own. Each is checked by itself, and past it they merge. */
const MAX_STEPS = 128;

const TOO_EAGER: Refusal = {
  code: 'rate_limited',
  message: 'too many messages wait for the welcome, or for an earlier one',
  retryAfterMs: 1000,
};

const isStep = (message: ClientMessage, before: ClientMessage | undefined): boolean =>
  message.type === 'move' && before?.type === 'move' && before.ref === undefined;

/** Keeps a message until that answer, or says why not. */
export function pipeline(waiting: ClientMessage[], message: ClientMessage): Refusal | undefined {
  const last = waiting[waiting.length - 1];
  const steps = waiting.filter((one, index) => isStep(one, waiting[index - 1])).length;
  const step = isStep(message, last);
  if (step ? steps < MAX_STEPS : waiting.length - steps < MAX_PIPELINED) waiting.push(message);
  else if (step) Object.assign(last, message);
  else return TOO_EAGER;
  return undefined;
}
