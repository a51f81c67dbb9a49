import { once } from 'node:events';
import { startDevFleet } from '@kiwano/cli';
import { connect } from '@kiwano/client';
import { expect, onTestFinished } from 'vitest';
import { WebSocket } from 'ws';

export const ODD_IDS = ['.', '..', 'a/b', '../fleet', '100%', '%2F', 'a+b c', '?x=1&y#z', '__proto__', '🥝'.repeat(64)];

export function apiOf({ url, apiKey }) {
  const headers = { authorization: `Bearer ${apiKey}` };
  const read = async (response) => ({ status: response.status, ...(await response.json()) });
  const withQuery =
    (method) =>
    (path, query = {}) =>
      fetch(`${url}/v1/${path}?${new URLSearchParams(query)}`, { method, headers }).then(read);
  const withBody = (method) => (path, body) =>
    fetch(`${url}/v1/${path}`, {
      method,
      headers: { ...headers, 'content-type': 'application/json' },
      body: JSON.stringify(body),
    }).then(read);
  return {
    get: withQuery('GET'),
    delete: withQuery('DELETE'),
    post: withBody('POST'),
    put: withBody('PUT'),
    patch: withBody('PATCH'),
  };
}

/** A dev fleet for one test. */
export async function startWorld(settings = {}) {
  const fleet = await startDevFleet({ shards: 3, splitAt: 3, logLevel: 'error', ...settings });
  const avatars = [];
  onTestFinished(async () => {
    await Promise.all(avatars.map((avatar) => avatar.leave()));
    await fleet.stop();
  });
  const api = apiOf(fleet);
  return {
    ...fleet,
    ...api,
    /** The avatar also keeps a log of its events. */
    async join(id, x, y, options = {}) {
      const avatar = await connect(fleet.url, { id, x, y, ...options });
      const heard = { teleport: [], announcement: [], message: [], error: [], close: [] };
      for (const [event, log] of Object.entries(heard)) avatar.on(event, (payload) => log.push(payload));
      avatars.push(avatar);
      return Object.assign(avatar, { heard });
    },
    async spread(shards) {
      const active = async () => (await api.get('fleet')).shards?.filter(({ hosted }) => hosted > 0).length;
      await expect.poll(active).toBeGreaterThanOrEqual(shards);
    },
    proxyUrl: (replica) => `${fleet.url.replace('http', 'ws')}/ws/${replica}`,
  };
}

/** A JSON client that does only what the test says. */
export async function rawJoin(url, join) {
  const socket = new WebSocket(url);
  onTestFinished(() => socket.terminate());
  const messages = [];
  socket.on('message', (text) => messages.push(JSON.parse(text)));
  await once(socket, 'open');
  const send = (message) => socket.send(JSON.stringify(message));
  const of = (type) => messages.filter((message) => message.type === type);
  send({ type: 'join', ...join });
  await expect.poll(() => of('welcome')).toHaveLength(1);
  let refs = 0;
  return {
    socket,
    of,
    welcome: of('welcome')[0],
    /** Resolves when the shard has had the move, if it is to have it. */
    async move(x, y) {
      const ref = ++refs;
      send({ type: 'move', x, y });
      send({ type: 'neighbors', ref });
      await expect.poll(() => of('neighbors').at(-1)?.ref).toBe(ref);
    },
  };
}
