import type { Ref } from './ref.ts';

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
