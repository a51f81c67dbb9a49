import { fromSteps, toSteps } from '@kiwano/protocol';
import { type Listing, type Registry, type Watch, watchMembers } from '@kiwano/registry/pure';
import { Caller, type FleetSecurity } from '@kiwano/rpc';
import { LIST_PLAYERS } from '../methods.ts';
import type { Player } from '../simulation/behavior.ts';
import { ACTOR_PREFIX } from './actor-avatars.ts';

const ASK_MS = 200;

/** Every worker gets them all in every step. */
const MAX_PLAYERS = 5000;

/** Where the players on the map are. The shards are asked only while somebody reads the answer. */
export class PlayerFinder {
  readonly #caller: Caller;
  readonly #watch: Watch;
  readonly #space: string;
  readonly #reach: number;
  #shards: Listing<'shard'>[] = [];
  #players: Player[] = [];
  #askAtMs = 0;

  /** `reach` is the greatest x or y that matters. */
  constructor(registry: Registry, security: FleetSecurity, space: string, reach: number) {
    this.#caller = new Caller(security);
    this.#space = space;
    this.#reach = toSteps(reach);
    this.#watch = watchMembers(registry, 'shard', (shards) => {
      this.#shards = shards.filter(({ status, geometry }) => status !== 'idle' && geometry === 'plane');
      this.#caller.keepOnly(this.#shards.map(({ address }) => address));
    });
  }

  get players(): Player[] {
    if (performance.now() >= this.#askAtMs) void this.#ask();
    return this.#players;
  }

  async stop(): Promise<void> {
    this.#askAtMs = Infinity;
    await this.#watch.stop();
    this.#caller.keepOnly([]);
  }

  async #ask(): Promise<void> {
    this.#askAtMs = Infinity;
    const request = { space: this.#space, reach: this.#reach, skipPrefix: ACTOR_PREFIX, limit: MAX_PLAYERS };
    const ask = ({ address }: Listing<'shard'>): Promise<Player[]> =>
      this.#caller.call(address, LIST_PLAYERS, request).then(
        ({ players }) => players,
        () => [],
      );
    const found = (await Promise.all(this.#shards.map(ask))).flat().slice(0, MAX_PLAYERS);
    this.#players = found.map(({ id, x, y }) => ({ id, x: fromSteps(x), y: fromSteps(y) }));
    this.#askAtMs = performance.now() + ASK_MS;
  }
}
