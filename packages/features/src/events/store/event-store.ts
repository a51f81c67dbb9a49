/** A proxy writes at least this often, so that its visits are known to have a holder. */
export const HEARTBEAT_MS = 500;

/** A holder that was silent for longer counts as dead when one of its ids joins again, and has had a break. */
export const BREAK_MS = 3000;

/** Keeps one write within a few milliseconds, since Redis serves nobody else meanwhile. */
export const SWEEP_BATCH = 200;

/** How long the store remembers a silent proxy's last change, and an ended visit that another proxy may still name. */
export const REMEMBER_MS = 86_400_000;
export const MAX_ENDED_VISITS = 250_000;

/** Above the largest event that any settings allow. */
export const PAGE_BYTES = 2_097_152;

/** On Redis Cluster, events and visits lie in so many streams, by avatar. Stored data and cursors depend on it. */
export const CLUSTER_STREAMS = 16;

/**
 * What a proxy says of a visit. A change to a visit that the store does not know opens it again without a `join`,
 * because Redis must have lost it. The exceptions are `join` and `resume`.
 */
export type Action =
  /** Ends an older visit of the id first. With `patient`, it does nothing while a living proxy holds one. */
  | { kind: 'join'; patient: boolean }
  /** Takes over an open visit. */
  | { kind: 'resume' }
  | { kind: 'save' }
  /** `details` has the members of the event's JSON that only this type has. */
  | { kind: 'event'; type: 'travel' | 'custom'; details: string }
  | { kind: 'leave'; reason: string }
  /** A newer connection has the id. The visit is swept unless that one resumes or replaces it. */
  | { kind: 'release' };

/** Texts are JSON already, so a store builds an event by joining them. */
export type Change = Action & {
  /** The avatar's id, in quotes. */
  id: string;
  visit: string;
  /** The highest connection holds the visit. */
  connection: number;
  time: number;
  /** The members for the space and the position. */
  place: string;
};

export interface Batch {
  proxy: string;
  /** Where the store has several streams, the one to which the ids of all changes belong. */
  stream?: number;
  /** The number of the first change. A proxy numbers its changes to a stream from 1, and none takes effect twice. */
  first: number;
  changes: Change[];
  /** After so long a silence, a holder's visits are lost. */
  silenceMs: number;
  retentionBytes: number;
}

export interface Receipt {
  /** The name under which the proxy holds visits. When it changes, the proxy must save them all again. */
  holder: string;
  /** The indexes of the changes whose visit was over. */
  ended: number[];
  /** The indexes of the patient joins that did nothing. */
  waiting: number[];
  /** Events added to the stream. */
  written: number;
  /** Whether another write would sweep more. */
  sweeping: boolean;
}

/**
 * A cursor is `OFFSET-TIME`: the bytes written up to an event's end, and when. A new stream repeats only the first.
 * That of several streams has one for each, with dots between. One that begins with `_` is just before its event.
 */
export interface Page {
  /** As JSON. */
  events: string[];
  next: string;
}

/** The stream of events, and the visits that are open. Calls fail as the registry's do. */
export interface EventStore {
  /** Applies the changes. If the proxy has written for `silenceMs` without a break, this also sweeps lost visits. */
  write(batch: Batch): Promise<Receipt>;
  /** Undefined if `after` is not kept. */
  read(after: string | undefined, limit: number): Promise<Page | undefined>;
  /** The newest cursor. */
  head(): Promise<string | undefined>;
  close(): Promise<void>;
}
