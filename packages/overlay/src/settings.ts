export interface OverlaySettings {
  k: number;
  tickHz: number;
  lingerMs: number;
  resumeGraceMs: number;
  /** The most corners of an outline. */
  outlineResolution: number;
}

/** How long a shard remembers where an avatar went. Proxies give up on a transfer well before. */
export const DEPARTURE_MEMORY_MS = 10_000;
