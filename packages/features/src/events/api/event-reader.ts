import { HttpError } from '@kiwano/allocator-core';
import { ignoreOutage } from '@kiwano/registry/pure';
import { type Clock, delay } from '@kiwano/runtime/pure';
import type { EventStore, Page } from '../store/event-store.ts';

/** A waiting reader hears of an event at most this late. */
const POLL_MS = 25;

/** A poll of a cluster is a call for each stream. */
const CLUSTER_POLL_MS = 100;

export const MAX_READERS = 256;

export interface Query {
  after?: string;
  waitMs: number;
  limit: number;
}

/** Reads pages of events. Readers that wait share one poll of the stream's head, so none blocks a connection to Redis. */
export class EventReader {
  readonly #store: EventStore;
  readonly #clock: Clock;
  /** How to wake each reader that waits, and the cursor at which it waits. */
  readonly #waiting = new Map<() => void, string>();
  readonly #pollMs: number;
  #readers = 0;
  #polling = false;

  constructor(store: EventStore, clock: Clock, onCluster: boolean = false) {
    this.#pollMs = onCluster ? CLUSTER_POLL_MS : POLL_MS;
    this.#store = store;
    this.#clock = clock;
  }

  /** The wait ends early when `signal` says that the caller has gone. */
  async read({ after, waitMs, limit }: Query, signal: AbortSignal): Promise<Page> {
    if (this.#readers === MAX_READERS)
      throw new HttpError('unavailable', `${MAX_READERS} requests for events are under way already`);
    this.#readers++;
    try {
      const page = await this.#page(after, limit);
      if (page.events.length > 0 || waitMs === 0 || signal.aborted) return page;
      await this.#wait(page.next, waitMs, signal);
      return signal.aborted ? page : await this.#page(after, limit);
    } finally {
      this.#readers--;
    }
  }

  async #page(after: string | undefined, limit: number): Promise<Page> {
    const page = await this.#store.read(after, limit).catch((error: unknown) => {
      ignoreOutage(error);
      throw new HttpError('unavailable', 'Redis does not answer');
    });
    if (page) return page;
    throw new HttpError('gone', 'that cursor is no longer kept, so events may be missing. Ask again without "after"');
  }

  #wait(cursor: string, waitMs: number, signal: AbortSignal): Promise<void> {
    return new Promise((resolve) => {
      const wake = (): void => {
        timer.cancel();
        this.#waiting.delete(wake);
        resolve();
      };
      const timer = this.#clock.after(waitMs, wake);
      signal.addEventListener('abort', wake);
      this.#waiting.set(wake, cursor);
      if (!this.#polling) void this.#poll();
    });
  }

  async #poll(): Promise<void> {
    this.#polling = true;
    for (await delay(this.#clock, this.#pollMs); this.#waiting.size > 0; await delay(this.#clock, this.#pollMs)) {
      // One that comes meanwhile may have a newer cursor than this head.
      const waiting = [...this.#waiting];
      const head = await this.#store.head().catch(ignoreOutage);
      for (const [wake, cursor] of waiting) if (cursor !== head) wake();
    }
    this.#polling = false;
  }
}
