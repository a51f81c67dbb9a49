import type { Refusal } from '@kiwano/protocol';

const RETRY_AFTER_MS = 1000;

/** After a refusal the client may try again. After a close it may not. */
export type Rejection = { refusal: Refusal } | { close: number; reason: string };

export const overloaded = (message: string): { refusal: Refusal } => ({
  refusal: { code: 'overloaded', message, retryAfterMs: RETRY_AFTER_MS },
});
