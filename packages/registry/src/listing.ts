import { LOAD_FIELDS, type MemberRole, type Reports } from './registry.ts';

const IS_LOAD = new Set<string>(LOAD_FIELDS);

/** As JSON, by which the registry tells whether it has changed. */
export function listingText(report: Reports[MemberRole]): string {
  return JSON.stringify(Object.fromEntries(Object.entries(report).filter(([field]) => !IS_LOAD.has(field))));
}

/** Of each role. A follower that is further behind gets the whole list. */
export const CHANGES_KEPT = 1024;
