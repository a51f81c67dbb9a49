import { DEFAULT_SPACE } from '@kiwano/protocol';
import { handling } from '@kiwano/rpc/messages';
import { collectAlone } from '@kiwano/runtime';
import type { ZodTypeProvider } from 'fastify-type-provider-zod';
import { z } from 'zod';
import type { Feature } from '../feature.ts';
import { ActorViewClient } from './actor-view-client.ts';
import { LIST_PLAYERS } from './methods.ts';
import { ActorWatches } from './proxy/actor-watches.ts';
import { ACTOR_SETTINGS } from './settings.ts';
import { listPlayers } from './shard/list-players.ts';
import { startSimulator } from './worker/worker.ts';

const MAX_ACTORS_ON_MAP = 10_000;

/** Armies and flocks, which workers simulate and bring into the world near players. */
export const ACTORS: Feature = {
  name: 'actors',
  settings: ACTOR_SETTINGS,
  shard: (core) => ({ calls: [handling(LIST_PLAYERS, (request) => listPlayers(core.table, request))] }),
  proxy: (core) => new ActorWatches(core),
  api({ registry, network }) {
    const client = new ActorViewClient(registry, network.caller());
    const edge = z.coerce.number();
    const space = z.string().default(DEFAULT_SPACE);
    return {
      addRoutes: (scope) =>
        void scope.withTypeProvider<ZodTypeProvider>().get('/map/actors', {
          schema: { hide: true, querystring: z.object({ space, minX: edge, minY: edge, maxX: edge, maxY: edge }) },
          handler: async ({ query: { space, ...area } }) => (await client.look(space, area, MAX_ACTORS_ON_MAP)) ?? null,
        }),
      stop: () => client.close(),
    };
  },
  roles: [
    {
      name: 'simulator',
      description: 'Run a worker of the optional service that simulates armies and flocks',
      alsoTakes: ['apiKey'],
      usesWorld: true,
      replicasInDev: ({ simulate, simulators }) => (simulate ? simulators : 0),
      tuneProcess: collectAlone,
      start: startSimulator,
    },
  ],
  banner: ({ simulate, actors }) => ({
    running: simulate && `${actors} ${actors === 1 ? 'actor' : 'actors'} of ${simulate}`,
  }),
};
