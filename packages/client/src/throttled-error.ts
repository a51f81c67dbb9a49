import { KiwanoError } from './error.ts';

/** A proxy turned the join away in a rush, and expects it back after `retryAfterMs`. */
export class ThrottledError extends KiwanoError {}
