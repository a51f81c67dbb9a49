import type { Area, Refusal } from '@kiwano/protocol';
import type { Onlooker, Outlet } from '@kiwano/relay';
import type { Allowance } from '../allowance.ts';
import type { Venue } from '../venue.ts';

/** Acts on a `density` request, or says why not. */
export function askDensity(
  { lookout }: Venue,
  onlooker: Onlooker,
  allowance: Allowance,
  area: Area | null,
): Refusal | undefined {
  const refusal = allowance.spend(0);
  if (refusal) return refusal;
  if (area) lookout.farCrowd.watch(onlooker, area);
  else lookout.farCrowd.end(onlooker);
  return undefined;
}

/** For a camera or a gateway, which no range limits. One that is behind misses grids, as the next replaces them. */
export function trustedOnlooker({ settings }: Venue, outlet: Outlet): Onlooker {
  return {
    show(record: Uint8Array): void {
      if (outlet.queuedBytes <= settings.maxQueuedBytes) outlet.write(record);
    },
  };
}
