export const ERROR_CODES = [
  /** The message is malformed, or past a size limit. */
  'bad_message',
  /** Only `join` is possible before `welcome`. */
  'not_joined',
  /** The connection has an avatar already. */
  'already_joined',
  /** The avatar in `to` is not in the sender's view. */
  'not_neighbor',
  /** The request needs a grant or a group that the token does not hold, or its place is out of reach. */
  'forbidden',
  /** Too many messages or bytes. Try again after `retryAfterMs`. */
  'rate_limited',
  /** The move breaks the speed limit. The avatar is still at `x`, `y`. */
  'too_fast',
  /** The fleet cannot take the join now. Try again after `retryAfterMs`. */
  'overloaded',
  /** The object has another version. */
  'conflict',
  /** No more of this may exist. */
  'limit_reached',
  /** A part of the fleet did not answer, and the request may or may not have had its effect. */
  'unavailable',
  /** Nobody in reach can take the duty. */
  'no_arbiter',
  /** The space has its `maxAvatars`. */
  'space_full',
  /** The game's rules said no. After a move, the avatar is still at `x`, `y`. */
  'refused',
  /** The rules have no call of this name. */
  'not_found',
  /** A rule failed. The server's log has the details. */
  'internal',
] as const;

export type ErrorCode = (typeof ERROR_CODES)[number];

/** 4000 to 4499 mean "come back", 4500 to 4999 "do not". */
export const CloseCode = {
  /** From a client: it gives up this socket, and means to resume. */
  resuming: 4000,
  /** The proxy is shutting down. */
  draining: 4001,
  /** The connection went too long without an avatar. */
  joinTimeout: 4002,
  /** A relocation has taken the avatar to another proxy. */
  relocated: 4003,
  /** The client does not read its socket fast enough. */
  tooSlow: 4008,
  /** The token is missing or wrong. */
  unauthorized: 4501,
  /** A newer connection has this avatar. */
  replaced: 4502,
  /** An operator removed this avatar. */
  kicked: 4503,
  /** Somebody else is online under this id. */
  idTaken: 4504,
  /** This id is banned for now. */
  banned: 4505,
} as const;
