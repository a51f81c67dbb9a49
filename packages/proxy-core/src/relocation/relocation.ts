import { createHash } from 'node:crypto';
import type { Pose } from '@kiwano/protocol';
import type { Address } from '@kiwano/rpc/messages';
import type { Progress } from '../delivery/origin.ts';
import { FIRST_STANDBY_KEY } from '../session/sessions.ts';

/** What a proxy leaves in the resume note for the proxy that its client moves to. Features add their own members. */
export interface Relocation {
  /** That proxy's id. */
  to: string;
  from: Address;
  host: string;
  lastInput: number;
  pose: Pose;
  /** JSON text, or empty for null. */
  state: string;
  progress: Progress;
}

/** Both proxies derive it, so that no client can have its messages copied to another's session. */
export function standbyKeyOf(resume: string): number {
  const hash = createHash('sha256').update(`standby ${resume}`).digest();
  return FIRST_STANDBY_KEY + (hash.readUInt32BE() >>> 1);
}
