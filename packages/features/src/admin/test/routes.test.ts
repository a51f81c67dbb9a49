import { readFileSync } from 'node:fs';
import { startDevFleet } from '@kiwano/cli';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { apiOf } from '../../../../../test/support/server-api.ts';

let fleet;
let api;
beforeAll(async () => {
  fleet = await startDevFleet({ shards: 1, proxies: 1 });
  api = apiOf(fleet);
});
afterAll(() => fleet?.stop());

test('the OpenAPI document lists the routes of the manual, and says truly which need the key', async () => {
  const { openapi, paths } = await (await fetch(`${fleet.url}/v1/openapi.json`)).json();
  expect(openapi).toBe('3.1.0');
  const routes = Object.entries(paths).flatMap(([path, methods]) =>
    Object.entries(methods).map(([method, operation]) => ({ path, method: method.toUpperCase(), operation })),
  );
  const manual = readFileSync(new URL('../../../../../docs/reference/server-api.md', import.meta.url), 'utf8');
  const documented = [...manual.matchAll(/^\| `((?:GET|POST|PUT|PATCH|DELETE) \/v1\/\w+)/gm)].map(([, route]) => route);
  expect(routes.map(({ method, path }) => `${method} ${path}`).sort()).toEqual(documented.sort());
  for (const { path, method, operation } of routes) {
    const { status } = await fetch(fleet.url + path, { method, headers: { authorization: 'Bearer wrong' } });
    expect([path, status]).toEqual([path, operation.security?.length === 0 ? 200 : 401]);
  }
  const bodyOf = (path) => paths[path].post.requestBody.content['application/json'].schema;
  expect(bodyOf('/v1/teleport')).toMatchObject({
    required: ['id'],
    oneOf: [{ required: ['x', 'y'] }, { required: ['lat', 'lng'] }],
    properties: { id: { maxLength: 64 } },
  });
  expect(bodyOf('/v1/announce').required).toEqual(['data']);
});

test.each([
  ['get', 'avatar', {}, 'id'],
  ['get', 'avatar', { id: 'x'.repeat(65) }, '1 to 64 characters'],
  ['get', 'explain', { viewer: 'a', target: 'a' }, 'must differ'],
  ['post', 'teleport', { id: 'a', x: '3', y: 0 }, 'body/x'],
  ['post', 'teleport', { id: 'a', x: 0, y: 2e8 }, 'within'],
  ['post', 'teleport', { id: 'a', x: 0, y: 0, haeding: 1 }, 'haeding'],
  ['post', 'teleport', { id: 'a', x: 0 }, 'body/y is missing'],
  ['post', 'teleport', { id: 'a', lat: 0, lng: 0 }, 'send x and y'],
  ['post', 'teleport', { id: 'a', x: 0, y: 0, lat: 0 }, 'body/lat has no meaning on a plane'],
  ['post', 'announce', { data: 1, place: { x: 0, y: 0, radius: 0 } }, 'body/place/radius'],
  ['post', 'announce', { data: 1, place: { lat: 0, lng: 0, radius: 1 } }, 'body/place/x is missing'],
  ['post', 'kick', { id: '\ud83e' }, 'well-formed'],
  ['post', 'kick', { id: 'a', reason: '🥝'.repeat(31) }, '123 bytes'],
  ['post', 'announce', {}, 'data'],
  ['post', 'announce', { data: 'x'.repeat(8191) }, 'over the limit of 8192'],
])('%s %s refuses bad input (%#)', async (method, path, input, words) => {
  const message = expect.stringContaining(words);
  expect(await api[method](path, input)).toEqual({ status: 400, code: 'bad_request', message });
});

test('a body without its type is told what to add', async () => {
  const headers = { authorization: `Bearer ${fleet.apiKey}` };
  const reply = await fetch(`${fleet.url}/v1/kick`, { method: 'POST', headers, body: new URLSearchParams('id=a') });
  expect([reply.status, (await reply.json()).message]).toEqual([415, expect.stringContaining('application/json')]);
});

test('an unknown route is refused in the same form as the rest', async () => {
  expect(await api.get('avatars')).toMatchObject({ status: 404, code: 'not_found' });
});

test.each([
  ['POST', 'announce', '{"data":{"account":90071992547409931}}'],
  ['PUT', 'object', '{"id":"a","x":0,"y":0,"state":[90071992547409931]}'],
])('%s %s refuses a whole number that would be rounded', async (method, path, body) => {
  const headers = { authorization: `Bearer ${fleet.apiKey}`, 'content-type': 'application/json' };
  const reply = await fetch(`${fleet.url}/v1/${path}`, { method, headers, body });
  expect([reply.status, (await reply.json()).message]).toEqual([400, expect.stringContaining('as a string')]);
});
