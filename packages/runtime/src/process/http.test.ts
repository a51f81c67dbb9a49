import { once } from 'node:events';
import { request } from 'node:http';
import { text } from 'node:stream/consumers';
import { pino } from 'pino';
import { expect, onTestFinished, test } from 'vitest';
import { createHttpServer } from './http.ts';

const JSON_TYPE = { 'content-type': 'application/json' };

/** Sends one request to a server that echoes bodies, and answers upgrades with 418. */
async function ask(method, headers, body) {
  const app = createHttpServer(pino({ enabled: false }));
  onTestFinished(() => app.close());
  app.all('/', async ({ body }) => ({ body }));
  app.server.on('upgrade', (_, socket) => socket.end('HTTP/1.1 418 Upgrade\r\ncontent-length: 0\r\n\r\n'));
  const url = await app.listen({ host: '127.0.0.1', port: 0 });
  const [response] = await once(request(url, { method, headers }).end(body), 'response');
  return [response.statusCode, await text(response)];
}

test('a request that offers another protocol is served, with its body', async () => {
  const h2c = { connection: 'Upgrade, HTTP2-Settings', upgrade: 'h2c', 'http2-settings': '' };
  expect(await ask('GET', h2c)).toEqual([200, '{}']);
  expect(await ask('POST', { ...h2c, ...JSON_TYPE }, '[1]')).toEqual([200, '{"body":[1]}']);
});

test('a WebSocket is still upgraded', async () => {
  expect(await ask('GET', { connection: 'keep-alive, Upgrade', upgrade: 'WebSocket' })).toEqual([418, '']);
});

test.each([
  ['DELETE', JSON_TYPE],
  ['POST', { ...JSON_TYPE, 'content-length': '0' }],
  ['POST', { ...JSON_TYPE, 'transfer-encoding': 'chunked' }],
  ['POST', { 'content-type': 'application/x-www-form-urlencoded' }],
])('%s with %o and no body is served', async (method, headers) => {
  expect(await ask(method, headers)).toEqual([200, '{}']);
});

test.each(['{', '{"__proto__":{}}'])('the body %s is refused', async (body) => {
  expect((await ask('POST', JSON_TYPE, body))[0]).toBe(400);
});

test('an idle connection is kept for longer than the 600 s of a load balancer', async () => {
  const app = createHttpServer(pino({ enabled: false }));
  onTestFinished(() => app.close());
  const [response] = await once(request(await app.listen({ host: '127.0.0.1', port: 0 })).end(), 'response');
  expect(Number(/timeout=(\d+)/.exec(response.headers['keep-alive'])[1])).toBeGreaterThan(600);
});
