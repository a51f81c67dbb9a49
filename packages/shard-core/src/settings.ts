import type { Geometry } from '@kiwano/geometry';

export interface ShardSettings {
  /** The plane unless given. */
  geometry?: Geometry;
  k: number;
  tickHz: number;
  lingerMs: number;
  resumeGraceMs: number;
  /** The most corners of an outline. */
  outlineResolution: number;
  /** In world units, as is the next. */
  range?: number;
  positionGrid?: number;
  nearCount?: number;
  /** In world units. */
  nearRadius?: number;
  splitAt?: number;
  maxHosted?: number;
  /** Positions a second for hop 1, hop 2 and so on. The last holds for all further hops. */
  hopHz?: readonly number[];
}

/** How long a shard remembers where an avatar went. Proxies give up on a transfer well before. */
export const DEPARTURE_MEMORY_MS = 10_000;
