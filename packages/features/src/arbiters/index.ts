import { ignoreOutage } from '@kiwano/registry/pure';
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
      scope.get('/map/arbiters', { schema: { hide: true } }, async () => {
        const replicas = (await registry.members('arbiter').catch(ignoreOutage)) ?? [];
        return replicas.map(({ servers, calls, duties }) => ({ servers, calls, duties }));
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
