import { DEFAULT_SPACE } from '@kiwano/protocol';
import type { ProxyContext } from '@kiwano/proxy-core';
import { ignoreOutage, Routine } from '@kiwano/registry/pure';
import { POLL_MS, type SpaceSettings, type SpaceStore } from '../store/space-store.ts';

interface Occupied {
  ids: Set<string>;
  /** Whether it has `maxAvatars`. Undefined until its settings have been read. */
  capped: boolean | undefined;
}

type Parts = Pick<ProxyContext, 'settings' | 'registry'>;

/** Who of this proxy is in which space. It keeps their places in those that have `maxAvatars`, and follows `default`'s settings. */
export class Occupancy {
  /** As of the last poll. Undefined before the first. */
  ofDefault: { revision: number; settings: SpaceSettings | undefined } | undefined;
  readonly #store: SpaceStore;
  readonly #spaces = new Map<string, Occupied>();
  readonly #polling: Routine;
  /** The places of a proxy that has died are kept for the grace period, so that their holders can resume. */
  readonly #ttlMs: number;

  constructor({ settings, registry }: Parts, store: SpaceStore) {
    this.#store = store;
    this.#ttlMs = registry.memberTtlMs + settings.resumeGraceMs;
    this.#polling = new Routine(registry, POLL_MS, () => this.#poll());
  }

  get size(): number {
    return this.#spaces.size;
  }

  has(space: string): boolean {
    return this.#spaces.has(space);
  }

  add(space: string, id: string): void {
    const occupied = this.#spaces.get(space) ?? { ids: new Set(), capped: undefined };
    this.#spaces.set(space, occupied);
    occupied.ids.add(id);
  }

  /** Without `freeing`, the place is left to another proxy. During an outage it is left to lapse. */
  remove(space: string, id: string, freeing: boolean): void {
    const occupied = this.#spaces.get(space);
    if (!occupied?.ids.delete(id)) return;
    if (occupied.ids.size === 0) this.#spaces.delete(space);
    const capped =
      space === DEFAULT_SPACE ? this.ofDefault?.settings?.maxAvatars !== undefined : occupied.capped !== false;
    if (freeing && capped) this.#store.leave(space, id).catch(ignoreOutage);
  }

  async readDefault(): Promise<void> {
    const { revision, settings } = await this.#store.read([DEFAULT_SPACE]);
    if (revision !== this.ofDefault?.revision)
      for (const occupied of this.#spaces.values()) occupied.capped = undefined;
    this.ofDefault = { revision, settings: settings[0] };
  }

  stop(): Promise<void> {
    return this.#polling.stop();
  }

  async #poll(): Promise<void> {
    await this.readDefault();
    if (this.ofDefault?.revision === 0) return;
    const unread = [...this.#spaces].filter(([, { capped }]) => capped === undefined);
    const { settings } = await this.#store.read(unread.map(([name]) => name));
    for (const [index, [, occupied]] of unread.entries()) occupied.capped = settings[index]?.maxAvatars !== undefined;
    const capped = [...this.#spaces].filter(([, { capped }]) => capped);
    await Promise.all(capped.map(([name, { ids }]) => this.#store.keep(name, [...ids], this.#ttlMs)));
  }
}
