export type KiwanoErrorCode =
  | 'bad_argument'
  | 'unreachable'
  | 'timeout'
  | 'aborted'
  | 'id_taken'
  | 'unauthorized'
  | 'closed'
  | 'backlog'
  | 'bad_reply'
  | 'listener_failed'
  | 'overloaded'
  | 'not_neighbor'
  // The server's other codes pass through, those of later versions too.
  | (string & {});

/** Every failure of the SDK. Programs go by `code`; `message` is for people. */
export class KiwanoError extends Error {
  override name = 'KiwanoError';
  readonly code: KiwanoErrorCode;
  /** How long the server asked the client to wait, if it did. */
  readonly retryAfterMs: number | undefined;

  constructor(code: KiwanoErrorCode, message: string, options: { cause?: unknown; retryAfterMs?: number } = {}) {
    super(message, options);
    this.code = code;
    this.retryAfterMs = options.retryAfterMs;
  }
}
