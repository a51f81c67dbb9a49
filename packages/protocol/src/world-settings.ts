import type { Geometry } from './positions.ts';

/** An avatar's `count` nearest others within `radius` are its neighbors, and it is theirs. */
export interface Near {
  count: number;
  radius?: number;
}

/** The settings of a world that a client needs. */
export interface WorldSettings {
  geometry: Geometry;
  k: number;
  tickHz: number;
  lingerMs: number;
  range?: number;
  near?: Near;
  positionGrid?: number;
  hopHz?: number[];
  resumeGraceMs: number;
  pingIntervalMs: number;
  maxFrameBytes: number;
  maxStateBytes: number;
  maxDataBytes: number;
  maxNesting: number;
  messagesPerSecond: number;
  messageBurst: number;
  sendBytesPerSecond: number;
  /** Only in a world with rules. */
  inputsPerSecond?: number;
  maxSpeed?: number;
  objectRange: number;
  maxObjectsInView: number;
  maxObjectsPerAvatar: number;
  /** Only for a gateway. */
  maxGatewayAvatars?: number;
}
