import type { Outline } from '@kiwano/geometry';
import type { Point } from '@kiwano/protocol';
import type { TransferReason } from './transfer/departures.ts';

export interface ShardSummary {
  status: 'idle' | 'active' | 'draining';
  hosted: number;
  outBorder: number;
  /** Like the outline, of those in `default`. In steps. */
  barycenter: Point | undefined;
  outline: Outline | undefined;
  /** The shards that avatars are exchanged with. */
  peers: number;
  viewEntries: number;
  /** Those in which it hosts anybody, and those other than `default` in which a peer does too. */
  spaces: { hosted: number; shared: number };
  counts: { inserts: number; splits: number; transfers: Record<TransferReason, number> };
}
