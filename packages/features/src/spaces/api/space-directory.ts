import { type Allocator, HttpError } from '@kiwano/allocator-core';
import { DEFAULT_SPACE } from '@kiwano/protocol';
import { ignoreOutage } from '@kiwano/registry/pure';
import { delay } from '@kiwano/runtime/pure';
import type { CountRequest } from '../messages.pb.ts';
import { MAX_STORED_SPACES, POLL_MS, type SpaceSettings, type SpaceStore } from '../store/space-store.ts';
import { askHosts } from './ask-hosts.ts';

/** Longer than a leave takes to reach a shard and its peers. */
const LEAVING_MS = 400;
/** By then every proxy has polled. */
const SPREADING_MS = POLL_MS + 200;

const SIGHT_SETTINGS = ['k', 'range', 'near'] as const;

export type SpaceReport = { name: string; avatars: number } & SpaceSettings;
export type SpaceChange = { [Name in keyof SpaceSettings]: SpaceSettings[Name] | null };

type Parts = Pick<Allocator, 'shards' | 'features'>;

async function fromStore<Result>(call: Promise<Result>): Promise<Result> {
  const answer = await call.then((result) => ({ result }), ignoreOutage);
  if (!answer) throw new HttpError('unavailable', "the spaces' settings cannot be reached");
  return answer.result;
}

/** The server API's view of spaces: settings from the store, and avatars as the shards count them. */
export class SpaceDirectory {
  readonly #parts: Parts;
  readonly #store: SpaceStore;

  constructor(parts: Parts, store: SpaceStore) {
    this.#parts = parts;
    this.#store = store;
  }

  async get(name: string): Promise<SpaceReport> {
    const [counts, { settings }] = await Promise.all([
      this.#count({ names: [name] }),
      fromStore(this.#store.read([name])),
    ]);
    return { name, avatars: counts.get(name) ?? 0, ...settings[0] };
  }

  /** Those with avatars or settings, in order of name. */
  async list(after: string, limit: number): Promise<{ spaces: SpaceReport[]; next?: string }> {
    const [counts, stored] = await Promise.all([
      this.#count({ after, limit: limit + 1 }),
      fromStore(this.#store.list(after, limit + 1)),
    ]);
    const all = [...new Set([...counts.keys(), ...stored])].sort();
    const names = all.slice(0, limit);
    const { settings } = await fromStore(this.#store.read(names));
    const spaces = names.map((name, index) => ({ name, avatars: counts.get(name) ?? 0, ...settings[index] }));
    return { spaces, next: all.length > limit ? names.at(-1) : undefined };
  }

  /** What the change leaves out stays, and null gives a setting back to the flags. */
  async put(name: string, change: SpaceChange): Promise<SpaceReport> {
    await this.#change(name, (old) => {
      const { k, range, near, maxAvatars } = { ...old, ...change };
      return {
        k: k ?? undefined,
        range: range ?? undefined,
        near: near ?? undefined,
        maxAvatars: maxAvatars ?? undefined,
      };
    });
    return this.get(name);
  }

  async delete(name: string): Promise<void> {
    await this.#refuseIfOccupied(name, 'deleted');
    for (const feature of this.#parts.features) await feature.forgetSpace?.(name);
    await this.#change(name, () => undefined);
  }

  async #change(name: string, edit: (old: SpaceSettings | undefined) => SpaceSettings | undefined): Promise<void> {
    const { shards } = this.#parts;
    for (const patience = shards.patience(); ; await patience.wait('the settings keep changing')) {
      const [from] = (await fromStore(this.#store.read([name]))).settings;
      const to = edit(from);
      if (JSON.stringify(from) === JSON.stringify(to)) return;
      if (SIGHT_SETTINGS.some((key) => JSON.stringify(from?.[key]) !== JSON.stringify(to?.[key])))
        await this.#refuseIfOccupied(name, 'given another k, range or near');
      const outcome = await fromStore(this.#store.swap(name, from, to));
      if (outcome === 'full')
        throw new HttpError('limit_reached', `${MAX_STORED_SPACES} spaces have settings: delete some`);
      if (outcome === 'changed') continue;
      // Proxies read any other space whenever somebody enters it.
      const newlyCapped = from?.maxAvatars === undefined && to?.maxAvatars !== undefined;
      if (name === DEFAULT_SPACE || (newlyCapped && (await this.#count({ names: [name] })).has(name)))
        await delay(shards.clock, SPREADING_MS);
      return;
    }
  }

  async #refuseIfOccupied(name: string, what: string): Promise<void> {
    if (!(await this.#count({ names: [name] })).has(name)) return;
    await delay(this.#parts.shards.clock, LEAVING_MS);
    if ((await this.#count({ names: [name] })).has(name))
      throw new HttpError('conflict', `a space cannot be ${what} while it is occupied`);
  }

  async #count({ names = [], after = '', limit = 1 }: Partial<CountRequest>): Promise<Map<string, number>> {
    const { shards } = this.#parts;
    for (const patience = shards.patience(); ; await patience.wait('a shard does not answer')) {
      const replies = await askHosts(shards, { names, after, limit });
      if (replies.length === 0 || replies.includes(undefined)) continue;
      const counts = new Map<string, number>();
      for (const { name, hosted } of replies.flatMap((reply) => reply?.spaces ?? []))
        counts.set(name, (counts.get(name) ?? 0) + hosted);
      return counts;
    }
  }
}
