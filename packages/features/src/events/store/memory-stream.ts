import type { Clock } from '@kiwano/runtime/pure';
import { PAGE_BYTES, type Page } from './event-store.ts';

interface Item {
  offset: number;
  cursor: string;
  /** Absent in the item that marks the start of an empty stream. */
  event?: string;
}

/** What a Redis Stream does for `RedisEventStore`. */
export class MemoryStream {
  readonly #clock: Clock;
  #items: Item[] = [];
  /** The items before this one are trimmed. */
  #oldest = 0;

  constructor(clock: Clock) {
    this.#clock = clock;
  }

  get head(): string | undefined {
    return this.#items.at(-1)?.cursor;
  }

  add(event?: string): void {
    const offset = this.#end + Buffer.byteLength(event ?? '');
    this.#items.push({ offset, cursor: `${offset}-${Math.floor(this.#clock.unixMs())}`, event });
  }

  trim(retentionBytes: number): void {
    this.#oldest = this.#firstFrom(this.#end - retentionBytes);
    if (2 * this.#oldest <= this.#items.length) return;
    this.#items = this.#items.slice(this.#oldest);
    this.#oldest = 0;
  }

  read(after: string | undefined, limit: number): Page | undefined {
    if (after === undefined && this.#items.length === 0) this.add();
    const index = after === undefined ? this.#oldest : this.#firstFrom(Number.parseInt(after, 10));
    const start = this.#items[index];
    if (after !== undefined && start?.cursor !== after) return undefined;
    const from = after === undefined && start.event !== undefined ? index : index + 1;
    const page = this.#items.slice(from, from + limit).filter(({ offset }) => offset <= start.offset + PAGE_BYTES);
    return { events: page.map(({ event }) => event as string), next: (page.at(-1) ?? start).cursor };
  }

  get #end(): number {
    return this.#items.at(-1)?.offset ?? 0;
  }

  #firstFrom(offset: number): number {
    let low = this.#oldest;
    for (let high = this.#items.length; low < high; ) {
      const middle = (low + high) >>> 1;
      if (this.#items[middle].offset < offset) low = middle + 1;
      else high = middle;
    }
    return low;
  }
}
