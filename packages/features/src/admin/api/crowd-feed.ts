import { type Allocator, HttpError } from '@kiwano/allocator-core';
import { MAX_DOTS, MAX_LINKED_DOTS, writeFrame } from '@kiwano/console/feed';
import { DEFAULT_SPACE, type Geometry } from '@kiwano/protocol';
import { SURVEY } from '../methods.ts';

/** A little under the shortest time between one page's requests. */
const FRESH_MS = 200;

/** Well over the longest time between one page's requests. */
const FORGET_MS = 2000;

/** Each costs every shard up to five surveys a second. */
const MAX_SHOWN_SPACES = 64;

interface ShownSpace {
  frame?: Promise<Uint8Array>;
  /** In the last frame. It decides the sample of the next. */
  avatars?: number;
  expiry?: NodeJS.Timeout;
}

/**
 * A space's crowd for the live map. A frame is made only when it is asked for, and serves all who ask while it is being
 * made or fresh. A page asks again when it has read the last, so nothing queues up for a slow one.
 */
export class CrowdFeed {
  readonly #allocator: Pick<Allocator, 'shards' | 'proxyIds'>;
  readonly #controls: boolean;
  readonly #spaces = new Map<string, ShownSpace>();

  constructor(allocator: Pick<Allocator, 'shards' | 'proxyIds'>, controls: boolean) {
    this.#allocator = allocator;
    this.#controls = controls;
  }

  frame(name: string = DEFAULT_SPACE): Promise<Uint8Array> {
    if (!this.#spaces.has(name) && this.#spaces.size >= MAX_SHOWN_SPACES)
      throw new HttpError('unavailable', `live maps already show ${MAX_SHOWN_SPACES} spaces`);
    const space = this.#spaces.get(name) ?? {};
    this.#spaces.set(name, space);
    if (space.frame) return space.frame;
    clearTimeout(space.expiry);
    space.frame = this.#survey(name, space).finally(() => {
      setTimeout(() => {
        space.frame = undefined;
        space.expiry = setTimeout(() => this.#spaces.delete(name), FORGET_MS).unref();
      }, FRESH_MS).unref();
    });
    return space.frame;
  }

  async #survey(name: string, space: ShownSpace): Promise<Uint8Array> {
    const { shards, proxyIds } = this.#allocator;
    // Until it has been counted, the space may hold the whole world.
    const total = space.avatars ?? shards.list.reduce((sum, { hosted }) => sum + hosted, 0);
    const request = { space: name, share: Math.min(1, MAX_DOTS / total), withLinks: total <= MAX_LINKED_DOTS };
    const answers = await shards.askAll(SURVEY, request);
    // A shard's own answer is newer than the registry's figure.
    const figures = answers.map(({ shard: { id, status, hosted, busy }, reply }) => ({
      id,
      status,
      hosted: reply?.hosted ?? hosted,
      busy,
    }));
    // A shard of an earlier release knows only `default`, and sends that for any name.
    const surveys = answers.flatMap(({ shard, reply }) =>
      reply && (reply.hostedInSpace !== undefined || name === DEFAULT_SPACE)
        ? { zone: reply.zone, avatars: reply.hostedInSpace ?? shard.hosted }
        : [],
    );
    space.avatars = surveys.reduce((sum, { avatars }) => sum + avatars, 0);
    const zones = surveys.map(({ zone }) => zone);
    const geometry = answers[0]?.shard.geometry as Geometry | undefined;
    return writeFrame({ geometry, shards: figures, proxies: proxyIds.length, controls: this.#controls }, zones);
  }
}
