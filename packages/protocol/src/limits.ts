/** What a client may send. */
export interface Limits {
  /** One WebSocket message. */
  readonly frameBytes: number;
  /** An avatar's `state`, as UTF-8 JSON. */
  readonly stateBytes: number;
  /** The `data` of a `send`, as UTF-8 JSON. */
  readonly dataBytes: number;
  /** Arrays and objects inside one another, in `state` or `data`. */
  readonly nesting: number;
  /** An avatar's id, in code points. */
  readonly idCharacters: number;
  /** A `ref` that is a string, in code points. */
  readonly refCharacters: number;
  /** The magnitude of `x`, `y`, `z` and `heading`. */
  readonly coordinate: number;
}

export const LIMITS: Limits = {
  frameBytes: 65_536,
  stateBytes: 1024,
  dataBytes: 8192,
  nesting: 32,
  idCharacters: 64,
  refCharacters: 64,
  coordinate: 1e8,
};
