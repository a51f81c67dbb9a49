import { HttpError } from '@kiwano/allocator-core';
import { DEFAULT_SPACE, fromSteps } from '@kiwano/protocol';
import { SpaceDirectory } from '../../packages/features/src/spaces/api/space-directory.ts';
import { SPACE_STORE } from '../../packages/features/src/spaces/index.ts';
import type { SpaceSettings } from '../../packages/features/src/spaces/store/space-store.ts';
import type { Fleet } from './fleet.ts';
import type { Identity } from './identity.ts';
import type { Login } from './login.ts';
import type { Population } from './population.ts';

/** No token allows it, so only the server takes an avatar there. */
export const VAULT = 'vault';

/** One large space and many small ones on the same ground, their settings, and the players' travels. */
export class Spaces {
  readonly #fleet: Fleet;
  readonly #population: Population;
  readonly #directory: SpaceDirectory;
  readonly #rooms: string[];
  /** Where most go. It changes when the crowd migrates. */
  #large: string;
  /** The one whose settings are being changed. Nobody sets out for it meanwhile. */
  #closed: string | undefined;

  constructor(fleet: Fleet, population: Population, count: number) {
    const { dice, allocator, redis } = fleet;
    this.#fleet = fleet;
    this.#population = population;
    this.#directory = new SpaceDirectory(
      { shards: allocator.shards, features: [] },
      redis.storesOf(allocator).get(SPACE_STORE),
    );
    this.#rooms = Array.from({ length: dice.integer(2, 2 + (count >> 2)) }, (_, index) => `room${index}`);
    this.#large = dice.pick([DEFAULT_SPACE, 'hall', 'hall']);
  }

  get changing() {
    return this.#closed !== undefined;
  }

  /** Gives each identity its first space, and some spaces their settings. */
  async prepare(identities: Identity[]) {
    const { dice, time } = this.#fleet;
    for (const identity of identities) identity.space = this.pick();
    const names = [DEFAULT_SPACE, 'hall', VAULT, ...this.#rooms].filter(() => dice.chance(0.4));
    let left = names.length;
    for (const name of names) {
      const avatars = identities.filter(({ space }) => space === name).length;
      const maxAvatars = dice.chance(0.3) ? avatars + dice.integer(0, 2) : undefined;
      void this.#put(name, { ...this.#drawSettings(), maxAvatars }).then(() => left--);
    }
    await time.runUntil(() => (left > 0 ? 'storing' : undefined), 5000);
  }

  /** One that a token allows, unless `byServer`. */
  pick(byServer = false): string {
    const { dice } = this.#fleet;
    const others = [DEFAULT_SPACE, ...this.#rooms, ...(byServer ? [VAULT] : [])];
    const name = dice.chance(0.55) ? this.#large : dice.pick(others);
    return name === this.#closed ? this.pick(byServer) : name;
  }

  /** Where a player that was last in a space asks to join. */
  rejoin(last: string) {
    return last !== VAULT && this.#fleet.dice.chance(0.5) ? last : this.pick();
  }

  act() {
    const { dice } = this.#fleet;
    const { active } = this.#population;
    for (const login of active) if (dice.chance(0.015)) this.#travel(login, this.pick(dice.chance(0.2)));
    if (dice.chance(0.05)) this.#reconfigure(dice.pick(this.#rooms));
  }

  /** Most of the crowd goes to one space, which grows until it splits, or scatters over all. */
  migrate() {
    const { dice } = this.#fleet;
    const open = [DEFAULT_SPACE, 'hall', ...this.#rooms].filter((name) => name !== this.#closed);
    const scatters = dice.chance(0.4);
    this.#large = dice.pick(open);
    for (const login of this.#population.active)
      if (dice.chance(0.8)) this.#travel(login, scatters ? dice.pick(open) : this.#large);
  }

  #travel(login: Login, space: string) {
    const { dice } = this.#fleet;
    if (!login.traveling) login.travel(space, dice.chance(0.3) ? login.identity : dice.pick(this.#population.spots));
  }

  /** The API refuses this for an occupied space, but cannot know of those who are on their way there. */
  #reconfigure(name: string) {
    const isBound = ({ space, sentTo, tries, login }: Identity) =>
      space === name ||
      sentTo.includes(name) ||
      tries.some((tried) => (tried === login || !tried.visit || tried.traveling) && tried.spaces.has(name));
    if (this.changing || this.#population.identities.some(isBound)) return;
    this.#closed = name;
    void this.#put(name, this.#drawSettings()).then(() => {
      this.#closed = undefined;
    });
  }

  async #put(name: string, settings: SpaceSettings) {
    await this.#directory.put(name, settings).catch((error) => {
      if (!(error instanceof HttpError)) throw error;
    });
    const stored = await this.#fleet.redis.store(SPACE_STORE).read([name]);
    this.#fleet.spaceSettings.set(name, stored.settings[0]);
  }

  #drawSettings(): SpaceSettings {
    const fleet = this.#fleet;
    const { dice } = fleet;
    const { spots } = this.#population;
    const length = () => fromSteps(Math.min(1e9, Math.round(fleet.distance(dice.pick(spots), dice.pick(spots))) + 77));
    return {
      k: dice.pick([undefined, 1, 2, 4]),
      range: dice.chance(0.2) ? length() : undefined,
      near: dice.chance(0.5)
        ? { count: dice.pick([0, 1, 4, 12]), radius: dice.chance(0.4) ? length() : undefined }
        : undefined,
    };
  }
}
