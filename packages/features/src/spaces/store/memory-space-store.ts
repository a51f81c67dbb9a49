import type { Clock } from '@kiwano/runtime/pure';
import { MAX_STORED_SPACES, type Reading, type SpaceSettings, type SpaceStore } from './space-store.ts';

export class MemorySpaceStore implements SpaceStore {
  readonly #clock: Clock;
  readonly #settings = new Map<string, SpaceSettings>();
  /** By space and id, when the place lapses. */
  readonly #places = new Map<string, Map<string, number>>();
  #revision = 0;

  constructor(clock: Clock) {
    this.#clock = clock;
  }

  async read(names: string[]): Promise<Reading> {
    return { revision: this.#revision, settings: names.map((name) => this.#settings.get(name)) };
  }

  async swap(
    name: string,
    from: SpaceSettings | undefined,
    to: SpaceSettings | undefined,
  ): ReturnType<SpaceStore['swap']> {
    if (JSON.stringify(this.#settings.get(name)) !== JSON.stringify(from)) return 'changed';
    if (to && !from && this.#settings.size >= MAX_STORED_SPACES) return 'full';
    if (to) this.#settings.set(name, to);
    else this.#settings.delete(name);
    if (to?.maxAvatars === undefined) this.#places.delete(name);
    this.#revision = Math.max(this.#revision + 1, this.#clock.unixMs());
    return 'done';
  }

  async list(after: string, limit: number): Promise<string[]> {
    return [...this.#settings.keys()]
      .filter((name) => name > after)
      .sort()
      .slice(0, limit);
  }

  async enter(
    name: string,
    id: string,
    { ttlMs, limited }: { ttlMs: number; limited: boolean },
  ): ReturnType<SpaceStore['enter']> {
    const settings = this.#settings.get(name);
    const reading = { revision: this.#revision, settings: [settings] };
    if (settings?.maxAvatars === undefined) return { ...reading, admitted: true };
    const places = this.#placesIn(name);
    const admitted = !limited || places.has(id) || places.size < settings.maxAvatars;
    if (admitted) places.set(id, Math.max(places.get(id) ?? 0, this.#clock.unixMs() + ttlMs));
    return { ...reading, admitted };
  }

  async keep(name: string, ids: string[], ttlMs: number): Promise<void> {
    if (this.#settings.get(name)?.maxAvatars === undefined) return;
    const places = this.#placesIn(name);
    for (const id of ids) places.set(id, this.#clock.unixMs() + ttlMs);
  }

  async leave(name: string, id: string): Promise<void> {
    this.#places.get(name)?.delete(id);
  }

  async close(): Promise<void> {}

  #placesIn(name: string): Map<string, number> {
    const places = this.#places.get(name) ?? new Map<string, number>();
    for (const [id, untilMs] of places) if (untilMs <= this.#clock.unixMs()) places.delete(id);
    this.#places.set(name, places);
    return places;
  }
}
