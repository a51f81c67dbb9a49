import { RedisKeys, RedisLink } from '@kiwano/registry';
import type { StoreAccess } from '../../stores.ts';
import { SCRIPTS } from './event-scripts.ts';
import { type Batch, CLUSTER_STREAMS, type EventStore, PAGE_BYTES, type Page, type Receipt } from './event-store.ts';
import { joinCursors, mergePages, type StreamPage, splitCursor } from './merge-pages.ts';

const STREAM_KINDS = ['events', 'visits', 'visits-held', 'visit-holders', 'visits-ended'];

/** A stream is asked for this many times its even share of a page, since events do not spread evenly. */
const SHARES_READ = 2;

/** On a cluster it has several streams, each with its own visits, its own tag and an even share of the retention. */
export class RedisEventStore implements EventStore {
  readonly #link: RedisLink<keyof typeof SCRIPTS>;
  readonly #keys: RedisKeys;
  readonly #streams: number[];

  constructor(access: StoreAccess) {
    this.#link = new RedisLink(access, access.log, SCRIPTS);
    this.#keys = new RedisKeys(access);
    this.#streams = Array.from({ length: this.#keys.parts(CLUSTER_STREAMS) }, (_, stream) => stream);
  }

  async write({ stream = 0, ...batch }: Batch): Promise<Receipt> {
    const keys = [
      ...STREAM_KINDS.map((kind) => this.#key(stream, kind)),
      this.#key(stream, 'visit-writer', batch.proxy),
    ];
    const retentionBytes = Math.ceil(batch.retentionBytes / this.#streams.length);
    const [holder, ended, waiting, written, sweeping] = await this.#link.run<
      [string, number[], number[], number, number]
    >('writeEvents', keys, [JSON.stringify({ ...batch, retentionBytes })]);
    return { holder, ended, waiting, written, sweeping: sweeping === 1 };
  }

  async read(after: string | undefined, limit: number): Promise<Page | undefined> {
    const cursors = after === undefined ? this.#streams.map(() => '') : splitCursor(after);
    if (cursors.length !== this.#streams.length) return undefined;
    const pages = await Promise.all(cursors.map((cursor, stream) => this.#readStream(stream, cursor, limit)));
    return pages.every((page) => page !== undefined) ? mergePages(pages, limit) : undefined;
  }

  async head(): Promise<string | undefined> {
    const heads = await Promise.all(
      this.#streams.map((stream) => this.#link.run<string | null>('eventHead', [this.#key(stream, 'events')], [])),
    );
    return heads.every((head) => head !== null) ? joinCursors(heads) : undefined;
  }

  async close(): Promise<void> {
    this.#link.close();
  }

  async #readStream(stream: number, after: string, limit: number): Promise<StreamPage | undefined> {
    const share = Math.min(1, SHARES_READ / this.#streams.length);
    const reply = await this.#link.run<[string, StreamPage['entries'], number] | null>(
      'readEvents',
      [this.#key(stream, 'events')],
      [after, Math.ceil(limit * share), Math.ceil(PAGE_BYTES * share)],
    );
    return reply ? { start: reply[0], entries: reply[1], more: reply[2] === 1 } : undefined;
  }

  #key(stream: number, kind: string, name?: string): string {
    return this.#keys.key(`events:${stream}`, kind, name);
  }
}
