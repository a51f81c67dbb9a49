import { PAGE_BYTES, type Page } from './event-store.ts';

/** What one stream has after a cursor. */
export interface StreamPage {
  /** A cursor before the first entry. */
  start: string;
  entries: [cursor: string, event: string][];
  /** Whether the stream goes on after the last entry. */
  more: boolean;
}

export const joinCursors = (cursors: string[]): string => cursors.join('.');
export const splitCursor = (cursor: string): string[] => cursor.split('.');

const writtenAt = ([cursor]: [string, string]): number => Number(cursor.slice(cursor.indexOf('-') + 1));

/** One page of several streams' events, in the order in which they were written. Each stream keeps its own order. */
export function mergePages(pages: StreamPage[], limit: number): Page {
  const streams = pages.map((page) => ({ ...page, cursor: page.start, taken: 0 }));
  const events: string[] = [];
  for (let characters = 0; events.length < limit && characters < PAGE_BYTES; ) {
    const open = streams.filter(({ entries, taken }) => taken < entries.length);
    if (open.length === 0) break;
    const first = open.reduce((a, b) => (writtenAt(b.entries[b.taken]) < writtenAt(a.entries[a.taken]) ? b : a));
    const [cursor, event] = first.entries[first.taken++];
    first.cursor = cursor;
    events.push(event);
    characters += event.length;
    // What it has not handed over may be older than what the others have.
    if (first.more && first.taken === first.entries.length) break;
  }
  return { events, next: joinCursors(streams.map(({ cursor }) => cursor)) };
}
