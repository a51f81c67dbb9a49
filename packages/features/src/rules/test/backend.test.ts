import { createHmac, randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { expect, onTestFinished, test } from 'vitest';
import { until } from '../../../../../test/support/client.ts';
import { SETTINGS } from '../../index.ts';
import { call, ruledWorld } from './support.ts';

const KEY = randomBytes(24);
const backendSecret = `whsec_${KEY.toString('base64')}`;

/** `answers` has a status and a body for each id or call. For any other it stays silent. */
async function backend(answers) {
  const requests = [];
  const server = createServer(async (request, response) => {
    const body = await text(request);
    const { 'webhook-id': id, 'webhook-timestamp': time, 'webhook-signature': signature } = request.headers;
    const signed = signature === `v1,${createHmac('sha256', KEY).update(`${id}.${time}.${body}`).digest('base64')}`;
    const { type, data } = JSON.parse(body);
    requests.push({ signed, type, ...data });
    const [status, reply = ''] = answers[data.name ?? data.avatar.id] ?? [];
    if (status) response.writeHead(status).end(typeof reply === 'string' ? reply : JSON.stringify(reply));
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  return { requests, backendUrl: `http://127.0.0.1:${server.address().port}/hooks` };
}

test('joins, and calls that no rule handles, are posted with a signature', async () => {
  const { requests, backendUrl } = await backend({
    me: [200, { update: { trusted: 'knight' }, teleport: { space: 'keep', x: 3, y: 4 } }],
    buy: [200, { update: { private: { gold: 1 } }, result: 'sword' }],
    quiet: [204],
    steal: [403, { message: 'not yours' }],
    dance: [404, '<h1>Not found</h1>'],
  });
  const rules = { join: ({ trusted }) => trusted === 'knight', calls: { local: () => 1 } };
  const me = await (await ruledWorld(rules, { backendUrl, backendSecret })).join('me', { state: 'é' });
  expect(me.welcome.space).toBe('keep');
  expect(await call(me, 'local')).toMatchObject({ result: 1 });
  expect(await call(me, 'buy', { item: 7 })).toMatchObject({ result: 'sword' });
  expect(requests).toMatchObject([
    { signed: true, type: 'join', avatar: { id: 'me', space: 'default', x: 0, y: 0, state: 'é' } },
    { signed: true, type: 'call', name: 'buy', data: { item: 7 }, avatar: { space: 'keep', x: 3, trusted: 'knight' } },
  ]);
  await until(() => expect(me.all('self').at(-1).private).toEqual({ gold: 1 }));
  expect(await call(me, 'quiet')).toMatchObject({ type: 'ack' });
  expect(await call(me, 'steal')).toMatchObject({ code: 'refused', message: 'not yours' });
  expect(await call(me, 'dance')).toMatchObject({ code: 'not_found' });
});

test('nobody joins unless the backend says yes', async () => {
  const answers = {
    down: [502, 'Bad gateway'],
    moved: [302],
    missing: [404],
    page: [200, '<html>Log in</html>'],
    unclear: [200, { allow: false }],
    wrong: [200, { update: { hp: 1 } }],
    long: [200, { result: 'x'.repeat(300_000) }],
  };
  const { backendUrl } = await backend({ ...answers, banned: [403, 'Forbidden'] });
  const world = await ruledWorld(undefined, { backendUrl, backendSecret, backendTimeoutMs: 2000 });
  const ids = [...Object.keys(answers), 'silent'];
  for (const answer of await Promise.all(ids.map((id) => world.tryJoin(id)))) expect(answer.code).toBe('internal');
  expect(await world.tryJoin('banned')).toMatchObject({ code: 'refused' });
  expect(await world.metric('kiwano_rules_failures_total', 'hook="backend.join"')).toBe(ids.length);
});

test('a backend needs a proper secret, which no message repeats', () => {
  const read = (flags) => () => SETTINGS.read('dev', { backendUrl: 'https://backend.example/hooks', ...flags });
  expect(read({})).toThrow('--backend-url needs --backend-secret');
  expect(read({ backendSecret: 'hunter2' })).toThrow(/^--backend-secret must be at least 24 bytes[^2]*$/);
  expect(read({ backendSecret: `${backendSecret}\n` })()).toMatchObject({ backendSecret });
});
