import type { Geometry } from '@kiwano/geometry';

export interface LookoutSettings {
  geometry?: Geometry;
  tickHz: number;
  maxWatched: number;
  /** In world units or meters, as are the next two. */
  densityCell: number;
  range?: number;
  positionGrid?: number;
  maxQueuedBytes: number;
  maxStallMs: number;
}
