import { POLICIES, type Policy } from './arbiter-messages.ts';
import { checkId } from './checks.ts';
import type { Limits } from './limits.ts';

/** The others in a request, beside the requester. */
const MAX_OTHERS = 31;

export function checkPolicy(value: unknown): string | undefined {
  return POLICIES.includes(value as Policy) ? undefined : `must be one of ${POLICIES.join(', ')}`;
}

export function checkParties(value: unknown, limits: Limits): string | undefined {
  const good = Array.isArray(value) && value.length <= MAX_OTHERS && !value.some((id) => checkId(id, limits));
  return good ? undefined : `must be an array of at most ${MAX_OTHERS} ids`;
}
