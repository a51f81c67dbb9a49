import { DEFAULT_SPACE } from '@kiwano/protocol';
import { ignoreOutage } from '@kiwano/registry/pure';
import type { ZodTypeProvider } from 'fastify-type-provider-zod';
import { z } from 'zod';
import type { Feature } from '../feature.ts';
import type { StoreKind } from '../stores.ts';
import { ProxyArbiters } from './proxy/proxy-arbiters.ts';
import { startArbiter } from './role.ts';
import { ARBITER_SETTINGS } from './settings.ts';
import type { DutyLedger } from './store/duty-ledger.ts';
import { MemoryDutyLedger } from './store/memory-duty-ledger.ts';
import { RedisDutyLedger } from './store/redis-duty-ledger.ts';

export const DUTY_LEDGER: StoreKind<DutyLedger> = {
  lasting: false,
  inMemory: (_settings, clock) => new MemoryDutyLedger(clock),
  inRedis: (access) => new RedisDutyLedger(access),
};

/** Third parties that settle matters between avatars. */
export const ARBITERS: Feature = {
  name: 'arbiters',
  settings: ARBITER_SETTINGS,
  proxy: (core) => new ProxyArbiters(core),
  api: ({ registry }) => ({
    addRoutes(scope): void {
      scope.withTypeProvider<ZodTypeProvider>().get('/map/arbiters', {
        schema: { hide: true, querystring: z.object({ space: z.string().default(DEFAULT_SPACE) }) },
        async handler({ query }): Promise<object[]> {
          const replicas = (await registry.members('arbiter').catch(ignoreOutage)) ?? [];
          const isThere = ({ space = DEFAULT_SPACE }: { space?: string }): boolean => space === query.space;
          // A replica of the first release has no `load`.
          return replicas
            .flatMap(({ load }) => load ?? [])
            .map(({ servers, calls, duties }) => ({
              servers: servers.filter(isThere),
              calls: calls.filter(isThere),
              duties: duties.filter(([requester]) => isThere(requester)),
            }));
        },
      });
    },
  }),
  roles: [
    {
      name: 'arbiter',
      description: 'Run a replica of the optional service that finds third parties for avatars',
      replicasInDev: () => 1,
      start: (context) => startArbiter(context, context.stores.get(DUTY_LEDGER)),
    },
  ],
};
