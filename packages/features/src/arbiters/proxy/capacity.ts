import type { Pass } from '@kiwano/auth/claims';
import type { Settings } from '@kiwano/runtime/pure';

/** What a join claims, within what its token allows. Without a word from that, a trusted caller has no cap. */
export function grantedCapacity(
  claimed: number = 0,
  pass: Pass | undefined,
  trusted: boolean,
  settings: Settings,
): number {
  return Math.min(claimed, pass?.capacity ?? (trusted ? Infinity : settings.maxCapacity));
}
