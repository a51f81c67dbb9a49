import type { Point } from '@kiwano/geometry';

/** What a dispatcher knows of a shard. */
export interface ShardListing {
  id: string;
  address: string;
  status: 'idle' | 'active' | 'draining';
  hosted: number;
  /** In world units. */
  barycenter: Point | null;
  /** The share of the tick budget in use. */
  busy: number;
  late: boolean;
}
