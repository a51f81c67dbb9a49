import { once } from 'node:events';
import { lacksPrivateRedis } from '@kiwano/registry/testing';
import { expect, onTestFinished, test } from 'vitest';
import WebSocket, { WebSocketServer } from 'ws';
import { Client, devFleet, player, until } from '../../support/client.ts';
import { ProcessFleet } from '../../support/processes.ts';

/** Passes messages on, and on a reload closes with 1001 in both directions, as Caddy does. */
async function ingressTo(proxy: string) {
  const upstreams: WebSocket[] = [];
  const server = new WebSocketServer({ host: '127.0.0.1', port: 0 }).on('connection', (client, { url }) => {
    const upstream = new WebSocket(proxy + url.slice(1), client.protocol || []).on('error', () => {});
    upstreams.push(upstream);
    client.pause();
    upstream.on('open', () => client.resume());
    client.on('message', (data, binary) => upstream.send(data, { binary }));
    upstream.on('message', (data, binary) => client.send(data, { binary }));
    upstream.on('close', () => client.close(1001));
  });
  await once(server, 'listening');
  onTestFinished(() => server.close());
  const reload = () => upstreams.splice(0).map((upstream) => upstream.close(1001));
  return { url: `ws://127.0.0.1:${server.address().port}`, reload };
}

test("after an ingress's 1001 the SDK's player resumes unnoticed, and a plain client has left", async () => {
  const { proxies } = await devFleet({ proxies: 1, resumeGraceMs: 600_000 });
  const ingress = await ingressTo(proxies[0]);
  const watcher = await Client.join(proxies[0], 'json', { x: 5 });
  const me = await player(ingress.url, { id: 'sdk', x: 0, y: 0 });
  await Client.join(ingress.url, 'json', { id: 'plain', y: 5 });
  await Promise.all([watcher.sees('sdk'), watcher.sees('plain')]);
  ingress.reload();
  await until(() => expect([me.events, watcher.departed]).toEqual([['drop 1001', 'resumed'], ['plain']]));
});

test.skipIf(lacksPrivateRedis())("a health check's plain GET on a proxy's port gets 200", async () => {
  const fleet = await ProcessFleet.start({ allocator: 0 });
  expect((await fetch(`http://${fleet.running('proxy')[0].address}/`)).status).toBe(200);
});
