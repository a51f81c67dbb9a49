export type KiwanoErrorCode =
  | 'bad_argument'
  | 'unreachable'
  | 'timeout'
  | 'aborted'
  | 'id_taken'
  | 'unauthorized'
  | 'token_failed'
  | 'closed'
  | 'backlog'
  | 'bad_reply'
  | 'listener_failed'
  | 'overloaded'
  | 'not_neighbor'
  | 'forbidden'
  | 'rate_limited'
  | 'too_fast'
  | 'conflict'
  | 'limit_reached'
  | 'unavailable'
  | 'no_arbiter'
  | 'banned'
  | 'space_full'
  | 'refused'
  | 'not_found'
  | 'internal'
  // The server's other codes pass through, those of later versions too.
  | (string & {});

interface Details {
  cause?: unknown;
  retryAfterMs?: number;
  version?: number;
  position?: KiwanoError['position'];
}

/** Every failure of the SDK. Programs go by `code`; `message` is for people. */
export class KiwanoError extends Error {
  override name = 'KiwanoError';
  declare readonly code: KiwanoErrorCode;
  /** How long the server asked the client to wait, if it did. */
  declare readonly retryAfterMs: number | undefined;
  /** After a move that was refused: where the avatar really is. It has only the two fields of the world's geometry. */
  declare readonly position: Readonly<Record<'x' | 'y' | 'lat' | 'lng', number>> | undefined;
  /** With `conflict`: the object's current version, or 0 if there is none. Absent if it is out of range. */
  declare readonly version: number | undefined;

  /** In an `error` event of a gateway: the id of the avatar that it is about, if any. */
  declare avatarId?: string;

  constructor(code: KiwanoErrorCode, message: string, options: Details = {}) {
    super(message, options);
    this.code = code;
    this.retryAfterMs = options.retryAfterMs;
    this.position = options.position;
    this.version = options.version;
  }
}
