import type { Near } from '@kiwano/protocol';
import type { SpaceRecord } from '@kiwano/rpc/messages';

/** What a space has in place of the flags. A `near` with a count of 0 turns that rule off. */
export interface SpaceSettings {
  k?: number;
  range?: number;
  near?: Near;
  maxAvatars?: number;
}

/** Settings as they were at a revision. The revision grows with each change to any space, and is 0 before the first. */
export interface Reading {
  revision: number;
  settings: (SpaceSettings | undefined)[];
}

export const MAX_STORED_SPACES = 100_000;
/** How often proxies look for changed settings, and renew their avatars' places. */
export const POLL_MS = 1000;

/** Spaces' settings, which last, and the places in those that have `maxAvatars`, which lapse. Calls fail as the registry's do. */
export interface SpaceStore {
  read(names: string[]): Promise<Reading>;
  /** Replaces `from` with `to`. The result is `changed` if it was something else by now. */
  swap(
    name: string,
    from: SpaceSettings | undefined,
    to: SpaceSettings | undefined,
  ): Promise<'done' | 'changed' | 'full'>;
  /** The names that have settings, in JavaScript's order of strings. */
  list(after: string, limit: number): Promise<string[]>;
  /** Reads a space, and gives the id a place if it has `maxAvatars`. With `limited`, only if one is free. */
  enter(name: string, id: string, terms: { ttlMs: number; limited: boolean }): Promise<Reading & { admitted: boolean }>;
  /** Gives or extends places, however many are taken. */
  keep(name: string, ids: string[], ttlMs: number): Promise<void>;
  leave(name: string, id: string): Promise<void>;
  close(): Promise<void>;
}

export function recordOf(name: string, revision: number, { k, range, near }: SpaceSettings = {}): SpaceRecord {
  return { name, revision, k, range, nearCount: near?.count, nearRadius: near?.radius };
}
