import type { Allocator } from '@kiwano/allocator-core';
import { MAX_DOTS, MAX_LINKED_DOTS, writeFrame } from '@kiwano/console/feed';
import type { Geometry } from '@kiwano/protocol';
import { SURVEY } from '../methods.ts';

/** A little under the shortest time between one page's requests. */
const FRESH_MS = 200;

/**
 * The crowd for the live map. A frame is made only when it is asked for, and serves all who ask while it is being
 * made or fresh. A page asks again when it has read the last, so nothing queues up for a slow one.
 */
export class CrowdFeed {
  readonly #allocator: Pick<Allocator, 'shards' | 'proxyIds'>;
  readonly #controls: boolean;
  #frame: Promise<Uint8Array> | undefined;

  constructor(allocator: Pick<Allocator, 'shards' | 'proxyIds'>, controls: boolean) {
    this.#allocator = allocator;
    this.#controls = controls;
  }

  frame(): Promise<Uint8Array> {
    this.#frame ??= this.#survey().finally(() => {
      setTimeout(() => {
        this.#frame = undefined;
      }, FRESH_MS).unref();
    });
    return this.#frame;
  }

  async #survey(): Promise<Uint8Array> {
    const { shards, proxyIds } = this.#allocator;
    const total = shards.list.reduce((sum, { hosted }) => sum + hosted, 0);
    const request = { share: Math.min(1, MAX_DOTS / total), withLinks: total <= MAX_LINKED_DOTS };
    const answers = await shards.askAll(SURVEY, request);
    const figures = answers.map(({ shard: { id, status, hosted, busy } }) => ({ id, status, hosted, busy }));
    const zones = answers.flatMap(({ reply }) => (reply ? [reply.zone] : []));
    const geometry = answers[0]?.shard.geometry as Geometry | undefined;
    return writeFrame({ geometry, shards: figures, proxies: proxyIds.length, controls: this.#controls }, zones);
  }
}
