import { keyIn, RedisLink } from '@kiwano/registry';
import type { StoreAccess } from '../../stores.ts';
import { SCRIPTS } from './event-scripts.ts';
import type { Batch, EventStore, Page, Receipt } from './event-store.ts';

export class RedisEventStore implements EventStore {
  readonly #link: RedisLink<keyof typeof SCRIPTS>;
  readonly #world: string;
  readonly #stream: string;
  readonly #visitKeys: string[];

  constructor(access: StoreAccess) {
    const { world } = access;
    this.#link = new RedisLink(access, access.log, SCRIPTS);
    this.#world = world;
    this.#stream = keyIn(world, 'events');
    this.#visitKeys = ['visits', 'visits-held', 'visit-holders', 'visits-ended'].map((kind) => keyIn(world, kind));
  }

  async write(batch: Batch): Promise<Receipt> {
    const keys = [this.#stream, ...this.#visitKeys, keyIn(this.#world, 'visit-writer', batch.proxy)];
    const [holder, ended, waiting, written, sweeping] = await this.#link.run<
      [string, number[], number[], number, number]
    >('writeEvents', keys, [JSON.stringify(batch)]);
    return { holder, ended, waiting, written, sweeping: sweeping === 1 };
  }

  async read(after: string | undefined, limit: number): Promise<Page | undefined> {
    const reply = await this.#link.run<[string, string[]] | null>('readEvents', [this.#stream], [after ?? '', limit]);
    return reply ? { next: reply[0], events: reply[1] } : undefined;
  }

  async head(): Promise<string | undefined> {
    return (await this.#link.run<string | null>('eventHead', [this.#stream], [])) ?? undefined;
  }

  async close(): Promise<void> {
    this.#link.close();
  }
}
