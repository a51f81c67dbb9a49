/** An async hook that takes longer has failed. */
export const HOOK_LIMIT_MS = 5000;

/** For `ask` and `neighbors`. It is under the limit of a hook, so that the hook can still catch the error. */
export const ANSWER_LIMIT_MS = 4000;

/** Of `ask`, and again of `neighbors`, on one proxy. */
export const MAX_UNANSWERED = 10_000;

/** One client's calls that have not been answered. */
export const MAX_RUNNING_CALLS = 32;

/** How far back `neighbors` can look. */
export const MAX_AGO_MS = 1000;

/** Requests of one proxy that the backend has not answered. */
export const MAX_BACKEND_REQUESTS = 1000;

export const MAX_BACKEND_REPLY_BYTES = 256 * 1024;
