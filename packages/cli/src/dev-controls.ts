import { setTimeout as sleep } from 'node:timers/promises';
import { HttpError } from '@kiwano/allocator';
import { type Geometry, Players, type Script, STEP_MS, swarmScript } from '@kiwano/crowd';
import { ORIGIN } from '@kiwano/crowd/models';
import type { HttpServer, Logger } from '@kiwano/runtime';
import type { DevShards } from './dev-shards.ts';

/** The fleet and the bots share one thread, which carries about this many. */
const MAX_ADDED_BOTS = 2000;
const BOTS_A_PRESS = 100;
const MOVE_INTERVAL_MS = 500;

/** Long enough to gather, scatter and gather again. */
const FLASH_CROWD = { model: 'flash-crowd', count: 300, durationMs: 40_000 } as const;

type Swarm = Pick<Parameters<typeof swarmScript>[0], 'model' | 'count' | 'durationMs'>;

type Fleet = { url: string; apiKey: string; geometry: Geometry };

/** What the live map's buttons do. Only `kiwano dev` has these routes. */
export class DevControls {
  readonly #shards: DevShards;
  readonly #log: Logger;
  readonly #fleet: () => Fleet;
  readonly #stopping = new AbortController();
  readonly #runs = new Map<Swarm, Promise<unknown>>();
  #started = 0;

  constructor(shards: DevShards, log: Logger, fleet: () => Fleet) {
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
    this.#stopping.abort();
    await Promise.all(this.#runs.values());
  }

  #run(swarm: Swarm): void {
    if (this.#runs.has(swarm)) throw new HttpError('conflict', 'a flash crowd is under way');
    if ([...this.#runs.keys()].reduce((sum, { count }) => sum + count, swarm.count) > MAX_ADDED_BOTS)
      throw new HttpError('conflict', `the buttons add at most ${MAX_ADDED_BOTS} bots: use kiwano swarm for more`);
    // The bots of --bots have seed 1.
    const seed = ++this.#started + 1;
    const place = this.#fleet().geometry === 'sphere' ? ORIGIN : undefined;
    const script = swarmScript({ ...swarm, seed, place, intervalMs: MOVE_INTERVAL_MS, idPrefix: `bot-${seed}-` });
    this.#runs.set(
      swarm,
      this.#play(script).finally(() => this.#runs.delete(swarm)),
    );
  }

  /** Unlike a measured run, it goes on when a bot is kicked. */
  async #play(script: Script): Promise<void> {
    const { signal } = this.#stopping;
    const players = new Players({ ...this.#fleet(), codec: 'binary' });
    script.play(0, players);
    while (players.busy && !signal.aborted) await sleep(STEP_MS);
    if (players.failure) this.#log.warn(`not all added bots are in the world: ${players.failure.message}`);
    const startMs = performance.now();
    while (players.joins > 0 && !signal.aborted && performance.now() - startMs < script.durationMs) {
      script.play(performance.now() - startMs, players);
      await sleep(STEP_MS);
    }
    await players.removeAll();
  }
}
