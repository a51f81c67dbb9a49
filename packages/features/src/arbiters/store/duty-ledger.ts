/** A member of a new duty counts as present for this long, until its proxy has heard of the duty. */
export const UNCONFIRMED_MS = 5000;

/** What one replica has taken to clear up, the others leave alone for this long. */
export const CLEARING_MS = 2000;
export const MAX_DUE = 256;

/** The id of a duty that has ended, or was refused, cannot be given again for this long. */
export const OUTCOME_MS = 60_000;

/** One change of a duty, whose record is text. No text stands for no duty. */
export interface DutySwap {
  id: string;
  from: string;
  to: string;
  /** The lists that it leaves, and those that it joins, each with its limit. */
  leaves: string[];
  joins: [list: string, limit: number][];
  /** The avatars that it needs, and for a new duty its lifetime. */
  members: string[];
  ttlMs?: number;
  /** For a duty that ends: what `refuse` tells a later try of its request. */
  outcome?: string;
}

/** Who has which duty. It alone keeps an arbiter within its capacity, so replicas hold nothing that they could lose. */
export interface DutyLedger {
  /** All or nothing. Gives the list that is full, if one is. */
  swap(swap: DutySwap): Promise<'done' | 'changed' | { full: string }>;
  get(id: string): Promise<string>;
  /**
   * Makes `outcome` the final answer to the request for a duty, so that no other try can still give it. If another
   * try came first, it returns the duty's record instead, or the outcome that was kept.
   */
  refuse(id: string, outcome: string): Promise<{ record: string; outcome: string }>;
  /** The records in these lists. It also counts `present` as there for `leaseMs`, or with 0 forgets them. */
  read(lists: string[], present: string[], leaseMs: number): Promise<string[]>;
  /** Duties past their lifetime, and avatars past their lease. */
  due(): Promise<{ expired: string[]; lapsed: string[] }>;
  close(): Promise<void>;
}
