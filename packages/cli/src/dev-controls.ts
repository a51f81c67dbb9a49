import { HttpError } from '@kiwano/allocator-core';
import { type Bots, type Geometry, startBots } from '@kiwano/loadgen';
import type { HttpServer } from '@kiwano/runtime';
import type { Log } from '@kiwano/runtime/pure';
import type { DevShards } from './dev-shards.ts';

/** The fleet and the bots share one thread, which carries about this many. */
const MAX_ADDED_BOTS = 2000;
const BOTS_A_PRESS = 100;

/** Long enough to gather, scatter and gather again. */
const FLASH_CROWD = { model: 'flash-crowd', count: 300, durationMs: 40_000 } as const;

type Swarm = Pick<Parameters<typeof startBots>[0], 'model' | 'count' | 'durationMs'>;

type Fleet = { url: string; apiKey: string; geometry: Geometry };

/** What the live map's buttons do. Only `kiwano dev` has these routes. */
export class DevControls {
  readonly #shards: DevShards;
  readonly #log: Log;
  readonly #fleet: () => Fleet;
  readonly #runs = new Map<Swarm, Bots>();
  #started = 0;

  constructor(shards: DevShards, log: Log, fleet: () => Fleet) {
    this.#shards = shards;
    this.#log = log;
    this.#fleet = fleet;
  }

  addRoutes(app: HttpServer): void {
    const button = (method: string, url: string, press: (id: string) => void | Promise<void>): void => {
      app.route<{ Params: { id: string } }>({
        method,
        url,
        schema: { hide: true },
        async handler({ params }, reply): Promise<void> {
          await press(params.id);
          await reply.code(204).send();
        },
      });
    };
    button('POST', '/dev/bots', () => this.#run({ model: 'power-law', count: BOTS_A_PRESS, durationMs: Infinity }));
    button('POST', '/dev/flash-crowd', () => this.#run(FLASH_CROWD));
    button('POST', '/dev/shards', () => this.#shards.add());
    button('DELETE', '/dev/shards/:id', (id) => this.#shards.kill(id));
  }

  async stop(): Promise<void> {
    await Promise.all([...this.#runs.values()].map((bots) => bots.stop()));
  }

  #run(swarm: Swarm): void {
    if (this.#runs.has(swarm)) throw new HttpError('conflict', 'a flash crowd is under way');
    if ([...this.#runs.keys()].reduce((sum, { count }) => sum + count, swarm.count) > MAX_ADDED_BOTS)
      throw new HttpError('conflict', `the buttons add at most ${MAX_ADDED_BOTS} bots: use kiwano swarm for more`);
    // The bots of --bots have seed 1.
    const seed = ++this.#started + 1;
    const bots = startBots({ ...this.#fleet(), ...swarm, seed, idPrefix: `bot-${seed}-`, log: this.#log });
    this.#runs.set(swarm, bots);
    void bots.ended.then(() => this.#runs.delete(swarm));
  }
}
