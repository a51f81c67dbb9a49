import type { Outline } from '@kiwano/geometry';
import type { Point } from '@kiwano/protocol';
import type { TransferReason } from './transfer/departures.ts';

export interface ShardSummary {
  status: 'idle' | 'active' | 'draining';
  hosted: number;
  outBorder: number;
  /** In steps. */
  barycenter: Point | undefined;
  outline: Outline | undefined;
  /** The shards that avatars are exchanged with. */
  peers: number;
  viewEntries: number;
  counts: { inserts: number; splits: number; transfers: Record<TransferReason, number> };
}
