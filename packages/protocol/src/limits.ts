import type { Geometry } from './positions.ts';
import type { WorldSettings } from './world-settings.ts';

/** What a client may send. */
export interface Limits {
  /** It decides between `x`, `y` and `lat`, `lng`. */
  readonly geometry: Geometry;
  /** One WebSocket message. */
  readonly frameBytes: number;
  /** An avatar's `state`, as UTF-8 JSON. */
  readonly stateBytes: number;
  /** The `data` of a `send`, as UTF-8 JSON. */
  readonly dataBytes: number;
  /** Arrays and objects inside one another, in `state` or `data`. */
  readonly nesting: number;
  /** An avatar's id or a group's name, in code points. */
  readonly idCharacters: number;
  /** The groups in a gateway's `join`. */
  readonly groups: number;
  /** A `ref` that is a string, in code points. */
  readonly refCharacters: number;
  /** The magnitude of `x`, `y`, `z` and `heading`. */
  readonly coordinate: number;
}

/** The defaults. */
export const LIMITS: Limits = {
  geometry: 'plane',
  frameBytes: 65_536,
  stateBytes: 1024,
  dataBytes: 8192,
  nesting: 32,
  idCharacters: 64,
  groups: 64,
  refCharacters: 64,
  coordinate: 1e8,
};

/** The most that any world allows, for checks that come before its welcome. */
export const WIDEST_LIMITS: Limits = { ...LIMITS, stateBytes: 65_536, nesting: 256 };

/** The limits under a proxy's settings, or in the world that a `welcome` describes. */
export function limitsOf(world: Partial<WorldSettings>): Limits {
  return {
    ...LIMITS,
    geometry: world.geometry ?? LIMITS.geometry,
    frameBytes: world.maxFrameBytes ?? LIMITS.frameBytes,
    stateBytes: world.maxStateBytes ?? LIMITS.stateBytes,
    dataBytes: world.maxDataBytes ?? LIMITS.dataBytes,
    nesting: world.maxNesting ?? LIMITS.nesting,
  };
}
