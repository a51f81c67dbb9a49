import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { connect, connectGateway } from '@kiwano/client';
import { createApiClient } from '@kiwano/server';
import { onTestFinished } from 'vitest';
import { startSlowLine } from '../../support/slow-line.ts';
import { startExample } from '../console/example.ts';

export const HOST_KEY = 'the-key-of-the-host';

async function freePort() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address();
  await once(server.close(), 'close');
  return port;
}

/** The example's own server, with an empty database. Its tickets name a line with this round trip. */
export async function startConference({ bots = 0, roundTripMs = 100 } = {}) {
  const folder = mkdtempSync(join(tmpdir(), 'kiwano-conference-'));
  const WORLD_PORT = await freePort();
  const WORLD_URL = `http://127.0.0.1:${await startSlowLine(WORLD_PORT, roundTripMs)}`;
  const DATA_FILE = join(folder, 'people.json');
  let server = await startExample('conference', { BOTS: bots, WORLD_PORT, WORLD_URL, HOST_KEY, DATA_FILE });
  const { url } = server;
  const admin = () => server.map.split('/#key=');
  const api = () => createApiClient(admin()[0], { apiKey: admin()[1] });

  // The server writes its database as it stops, so the folder goes after it.
  let stopped;
  const stop = () => (stopped ??= server.stop());
  function stopAtEnd() {
    onTestFinished(async () => {
      await stop();
      rmSync(folder, { recursive: true, force: true });
    });
  }
  stopAtEnd();

  async function ticket(name, more = {}) {
    const body = JSON.stringify({ name, browserKey: `the browser of ${name}`, ...more });
    return (await fetch(`${url}/ticket`, { method: 'POST', body })).json();
  }
  return {
    url,
    api,
    ticket,
    stop,
    async startAgain() {
      [server, stopped] = [await server.startAgain(), undefined];
      stopAtEnd();
    },
    /** A person whose client is the SDK alone, and so does whatever the test says. */
    async enter(name, { hostKey, ...options } = {}) {
      const { url, token } = await ticket(name, { hostKey });
      const me = await connect(url, { x: 0, y: 0, token, reconnectTimeoutMs: 0, ...options });
      onTestFinished(() => me.leave());
      const heard = [];
      me.on('message', ({ data }) => heard.push(data));
      await new Promise((resolve) => me.on('self', resolve));
      return Object.assign(me, { heard, sees: () => [...me.neighbors.keys()].sort() });
    },
    async gateway() {
      const gateway = await connectGateway(admin()[0], { token: admin()[1], reconnectTimeoutMs: 0 });
      onTestFinished(() => gateway.close());
      return gateway;
    },
  };
}
