import { connectGateway } from '@kiwano/client';
import { PrivateRedis } from '@kiwano/registry/testing';
import { createApiClient } from '@kiwano/server';
import { API_KEY, RoleFleet } from '../support/role-fleet.ts';

const VISITS = 100_000;
const GATEWAYS = 4;
const AT_ONCE = 100;
/** After the last leave. What has not come by then is lost. */
const WAIT_MS = 15_000;

/** Visits come and go through gateways on two proxies, while a reader follows the events. */
export async function measureVisits() {
  const fleet = new RoleFleet(await PrivateRedis.create(), { KIWANO_EVENTS: 'true' });
  try {
    await fleet.startRoles({ shard: 2, proxy: 2 });
    const seen = new Map<string, string[]>();
    const done = new AbortController();
    const reading = (async () => {
      let count = 0;
      for await (const { id, type } of createApiClient(fleet.url, { apiKey: API_KEY }).events({
        signal: done.signal,
      })) {
        seen.set(id, [...(seen.get(id) ?? []), type]);
        if (++count === 2 * VISITS) break;
      }
    })();

    const startMs = performance.now();
    let next = 0;
    const visitThrough = async (gateway) => {
      for (let index = next++; index < VISITS; index = next++)
        await (await gateway.join({ id: `${index}`, x: index % 317, y: index % 311 })).leave();
    };
    await Promise.all(
      Array.from({ length: GATEWAYS }, async () => {
        const gateway = await connectGateway(fleet.url, { token: API_KEY });
        await Promise.all(Array.from({ length: AT_ONCE }, () => visitThrough(gateway)));
        await gateway.close();
      }),
    );
    const visitsPerSecond = (1000 * VISITS) / (performance.now() - startMs);
    const timer = setTimeout(() => done.abort(), WAIT_MS);
    await reading;
    clearTimeout(timer);

    const types = Array.from({ length: VISITS }, (_, index) => seen.get(`${index}`) ?? []);
    return {
      visits: VISITS,
      visitsPerSecond,
      eventsLost: types.flatMap((own) => ['join', 'leave'].filter((type) => !own.includes(type))).length,
      irregularVisits: types.filter((own) => own.join() !== 'join,leave').length,
    };
  } finally {
    await fleet.stop();
  }
}
