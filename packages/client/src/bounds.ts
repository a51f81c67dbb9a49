// The SDK's waits and limits. A bundler writes constants in place only if their file imports nothing.

/** For the first connection. */
export const DEFAULT_TIMEOUT_MS = 10_000;

export const FIRST_BACKOFF_MS = 200;
export const MAX_BACKOFF_MS = 5000;

/** How long past its time to return a join goes on trying, as the fleet is known to be alive and busy. */
export const RUSH_PATIENCE_MS = 30_000;

/** A timer set for longer than this fires at once. */
export const MAX_TIMER_MS = 2_147_483_647;

/** A broken proxy or ingress cuts all its clients at once, so they return spread over this time. */
export const JITTER_MS = 1000;

/** A draining proxy spreads them itself. */
export const DRAIN_JITTER_MS = 50;

/** A proxy that is frozen takes a socket and never answers. */
export const ATTEMPT_TIMEOUT_MS = 8000;

/** The old proxy has limits for each step, so this one matters only if that proxy is frozen. */
export const RELOCATION_TIMEOUT_MS = 30_000;

/** Twice what the most unanswered sends can take, so only a link that has stalled gets here. */
export const MAX_UNSENT_BYTES = 16_777_216;

/** More messages than fit in one socket read, so the caller has had its turn before a hold ends early. */
export const MAX_HELD = 65_536;

/** Many seconds of the busiest chat, and at most 8 MiB on its way. */
export const MAX_UNANSWERED = 1024;

/** Far longer than the server waits for any part of the fleet. */
export const ANSWER_TIMEOUT_MS = 30_000;

/** An answer that is still to come at a reset has come after this long, or was lost with what the reset made good. */
export const DOUBT_MS = 5000;

/** So much of the world's rates goes out at once after an outage. The rest of the burst absorbs the network's jitter. */
export const BURST_MS = 250;

/** How long the server remembers the key of a write. */
export const KEY_MEMORY_MS = 60_000;

/** Well within that. */
export const RETRY_FOR_MS = 20_000;

/** For a server that does not say. */
export const INPUTS_PER_SECOND = 60;

/** So many inputs may be sent ahead of the world's rate. The server keeps several times as many waiting. */
export const MAX_INPUTS_AHEAD = 32;

/** So many more wait here. */
export const MAX_WAITING_INPUTS = 1024;

/** A join whose welcome was lost holds its id until the proxy has noticed, and then for the grace period. */
export const LOST_JOIN_MS = 60_000;
