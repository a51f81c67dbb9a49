import type { FastifyError, FastifyReply, FastifyRequest } from 'fastify';

const STATUSES = {
  bad_request: 400,
  unauthorized: 401,
  not_found: 404,
  conflict: 409,
  limit_reached: 409,
  gone: 410,
  unavailable: 503,
} as const;

/** Lists are polled several times in this, and the header has no finer unit. */
const RETRY_AFTER_SECONDS = 1;

/** An answer, and no failure of the allocator. */
export class HttpError extends Error {
  override name = 'HttpError';
  readonly code: keyof typeof STATUSES;
  readonly details: object;
  /** Keeps it out of the log of failed requests. */
  readonly statusCode = 400;

  constructor(code: keyof typeof STATUSES, message: string, details: object = {}) {
    super(message);
    this.details = details;
    this.code = code;
  }
}

export function refuse(reply: FastifyReply, code: HttpError['code'], message: string, details?: object): FastifyReply {
  if (code === 'unavailable') reply.header('retry-after', RETRY_AFTER_SECONDS);
  if (code === 'unauthorized') reply.header('www-authenticate', 'Bearer');
  return reply.code(STATUSES[code]).send({ code, message, ...details });
}

/** Gives Fastify's own refusals the same form as ours. */
export function answerError(error: FastifyError, _request: FastifyRequest, reply: FastifyReply): FastifyReply {
  if (error instanceof HttpError) return refuse(reply, error.code, error.message, error.details);
  const { statusCode = 500 } = error;
  if (statusCode >= 500) return reply.code(500).send({ code: 'internal', message: "see the allocator's log" });
  const message = statusCode === 415 ? 'send the body as "Content-Type: application/json"' : error.message;
  return reply.code(statusCode).send({ code: 'bad_request', message });
}
