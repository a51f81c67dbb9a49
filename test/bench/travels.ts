import { setTimeout as sleep } from 'node:timers/promises';
import { seededRandom } from '@kiwano/loadgen/models';
import { PrivateRedis } from '@kiwano/registry/testing';
import WebSocket from 'ws';
import { RoleFleet, until } from '../support/role-fleet.ts';
import { median, percentile } from './measure.ts';

const CLIENTS = 400;
const ROOMS = 50;
const TRAVELS_EACH = 5;
/** Between one client's travels, on average. */
const PAUSE_MS = 3000;

/** A client that knows when an update with `reset` has come. */
async function join(url: string, fields: object) {
  const socket = new WebSocket(url);
  let settle = (_problem?: string) => {};
  socket.on('message', (data) => {
    const message = JSON.parse(String(data));
    if (message.reset || message.type === 'error') settle(message.message);
  });
  const request = (message: object) =>
    new Promise<void>((resolve, reject) => {
      settle = (problem) => (problem ? reject(new Error(problem)) : resolve());
      socket.send(JSON.stringify(message));
    });
  await new Promise((resolve) => socket.once('open', resolve));
  await request({ type: 'join', ...fields });
  return { socket, request };
}

/** Three shards and two proxies. Clients go between a hall that is split over the shards, and small rooms. */
export async function measureTravels() {
  const random = seededRandom(1);
  const somewhere = (space: string) => ({ space, x: 100 * random(), y: 100 * random() });
  const room = () => `room-${Math.floor(random() * ROOMS)}`;
  const fleet = new RoleFleet(await PrivateRedis.create(), { KIWANO_SPLIT_AT: '150' });
  try {
    await fleet.startRoles({ shard: 3, proxy: 2 });
    const { proxies } = await fleet.listing();
    const clients = await Promise.all(
      Array.from({ length: CLIENTS }, (_, i) => join(proxies[i % 2].url, somewhere(i % 2 ? 'hall' : room()))),
    );
    await until(async () => (await fleet.hosted()).includes(0) && 'a shard is still idle');
    const tookMs: number[] = [];
    await Promise.all(
      clients.map(async ({ request }, i) => {
        for (let travel = 1; travel <= TRAVELS_EACH; travel++) {
          await sleep(2 * PAUSE_MS * random());
          const startMs = performance.now();
          await request({ type: 'travel', ...somewhere((i + travel) % 2 ? 'hall' : room()) });
          tookMs.push(performance.now() - startMs);
        }
      }),
    );
    for (const { socket } of clients) socket.terminate();
    return { travels: tookMs.length, travelP50Ms: median(tookMs), travelP99Ms: percentile(tookMs, 0.99) };
  } finally {
    await fleet.stop();
  }
}
