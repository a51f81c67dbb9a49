import {
  type ObjectChange,
  type ObjectWrite,
  type TileContents,
  type TileRevision,
  Verdict,
  type WriteOutcome,
} from '../messages.pb.ts';

/** A put into a tile that holds so many is refused, and no more are loaded. */
export const MAX_TILE_OBJECTS = 20_000;

/** A coordinator that has not been heard for this long has lost its term. */
export const TERM_MS = 5000;

/** How long the outcome of a write is kept under its key. A try that is later than this has no term. */
export const OUTCOME_MEMORY_MS = 60_000;

/**
 * A tile's revision outlasts its objects. Past this many more revisions than objects, all are dropped and every holder
 * loads its tiles again, so spaces that have come and gone leave nothing behind.
 */
export const MAX_SPARE_REVISIONS = 20_000;

/** These keep one exchange to a few milliseconds, since Redis serves nobody else meanwhile. */
export const EXCHANGE_LIMITS = {
  writes: 256,
  tiles: 512,
  /** No further tile is loaded once the reply holds so many. */
  objects: 2000,
  expiries: 256,
  touched: 2000,
} as const;

export function isOverLimit(verdict: Verdict): boolean {
  return verdict === Verdict.tooManyOwned || verdict === Verdict.worldFull || verdict === Verdict.tileFull;
}

/** `maxInTile` takes the place of `MAX_TILE_OBJECTS`. */
export type LimitedWrite = ObjectWrite & { maxInTile?: number };

/** All that a coordinator asks of a partition at one time. It happens at once, in the order of the reply's fields. */
export interface Exchange {
  shard: string;
  /** The first, if absent. */
  partition?: number;
  /** From the last reply, or 0. */
  term: number;
  /** The digits of a tile, for the revisions of the changes. */
  depth: number;
  writes: LimitedWrite[];
  /** A write that is over a limit will come again with higher limits, so that refusal is not remembered. */
  tentative?: boolean;
  /** Of any depth, and markers. */
  tiles: string[];
  /** With this, expired objects are removed, and the tiles that changed after this version are listed. */
  since?: number;
  /** If more have changed, none is listed. */
  maxTouched?: number;
  /** Only these are listed. There are at most `EXCHANGE_LIMITS.touched`. */
  among?: string[];
}

export interface ExchangeReply {
  /** Another than was shown if that had ended. Every write is then stale. */
  term: number;
  /** One for each write, in order. */
  outcomes: WriteOutcome[];
  /** In order of version. A write that is recognized by its key has none. */
  changes: ObjectChange[];
  /** The first of those asked for. */
  tiles: TileContents[];
  /** At most `EXCHANGE_LIMITS.touched`, in the order of `among`, or else of revision. */
  touched: TileRevision[];
  /** How many tiles have changed after `since`, listed or not. */
  changed: number;
  /** The highest version or revision. 0 in a partition that has never had an object. */
  last: number;
  /** No tile's revision is lower. It rises when tiles may have changed unlisted: by an import, or a restart of Redis. */
  floor: number;
  /** The depth of the last change. `touched` lists only such tiles, and all others have the revision `last`. */
  depth: number;
}
