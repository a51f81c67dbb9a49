import { checkId } from './checks.ts';
import type { Limits } from './limits.ts';
import type { Ref } from './messages.ts';

export const POLICIES = [
  'fittest',
  'random',
  'nearest',
  'nearest-3d',
  'outermost',
  'outermost-3d',
  'central',
  'central-3d',
  'mass-static',
  'mass-dynamic',
] as const;

export type Policy = (typeof POLICIES)[number];

/** The others in a request, beside the requester. */
const MAX_OTHERS = 31;

export type EndReason = 'released' | 'party_left' | 'expired' | 'no_arbiter' | 'replaced' | 'lost';

export type ArbiterMessage = { ref?: Ref } & (
  | { type: 'arbiter.request'; with: string[]; policy?: Policy; ttlMs?: number; key?: string }
  | { type: 'arbiter.release'; duty: string }
  | { type: 'arbiter.decline'; duty: string }
  | { type: 'arbiter.send'; duty: string; data: unknown; to?: string }
);

interface DutyFacts {
  duty: string;
  arbiter: string;
  parties: string[];
}

/** To a gateway, each names the `avatar` that it is for. */
export type ArbiterNews<At> = { avatar?: number } & (
  | ({ type: 'arbiter.duty' } & DutyFacts)
  | { type: 'arbiter.duties'; duties: DutyFacts[] }
  | { type: 'arbiter.end'; duty: string; reason: EndReason; by?: string }
  | { type: 'arbiter.message'; duty: string; from: string; data: unknown }
  | ({ type: 'arbiter.roam' } & At)
);

export function isArbiterMessage(message: { type: unknown }): message is ArbiterMessage {
  return typeof message.type === 'string' && message.type.startsWith('arbiter.');
}

export function checkPolicy(value: unknown): string | undefined {
  return POLICIES.includes(value as Policy) ? undefined : `must be one of ${POLICIES.join(', ')}`;
}

export function checkParties(value: unknown, limits: Limits): string | undefined {
  const good = Array.isArray(value) && value.length <= MAX_OTHERS && !value.some((id) => checkId(id, limits));
  return good ? undefined : `must be an array of at most ${MAX_OTHERS} ids`;
}
