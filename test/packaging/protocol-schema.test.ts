import { readFileSync } from 'node:fs';
import { Ajv } from 'ajv';
import { expect, test } from 'vitest';
import { protocolSchema } from '../../scripts/protocol-schema.ts';
import { Client, devFleet, until } from '../support/client.ts';
import { apiOf } from '../support/server-api.ts';

const reference = (name) => JSON.parse(readFileSync(new URL(`../../docs/reference/${name}`, import.meta.url), 'utf8'));

const schema = reference('protocol.schema.json');
const ajv = new Ajv({ strict: true, allowUnionTypes: true }).addSchema(schema, 'kiwano');
const capital = (word) => word[0].toUpperCase() + word.slice(1);
const unionOf = (geometry, from) => `${capital(geometry)}${capital(from)}Message`;
const valid = (geometry, from, message) => ajv.validate(`kiwano#/definitions/${unionOf(geometry, from)}`, message);

/** The schema of one type of message, by type. */
const messagesOf = (geometry, from) =>
  new Map(
    schema.definitions[unionOf(geometry, from)].oneOf
      .map(({ $ref }) => schema.definitions[$ref.split('/').at(-1)])
      .map((message) => [message.properties.type.const, message]),
  );

/** The schema allows unknown fields, so validating alone would not show that it lacks one. */
function undeclared(value, { properties, items }, path) {
  if (items) return value.flatMap((entry) => undeclared(entry, items, path));
  return Object.entries(properties ? value : {}).flatMap(([name, inner]) =>
    properties[name] ? undeclared(inner, properties[name], `${path}.${name}`) : [`${path}.${name}`],
  );
}

function expectDescribed(geometry, from, messages) {
  expect(messages.filter((message) => !valid(geometry, from, message))).toEqual([]);
  const schemas = messagesOf(geometry, from);
  expect(messages.flatMap((message) => undeclared(message, schemas.get(message.type), message.type))).toEqual([]);
}

test('docs/reference/protocol.schema.json is up to date (pnpm generate:schema)', () => {
  expect(schema).toEqual(protocolSchema());
});

test('the schema describes the message of every vector', () => {
  for (const { geometry, from, vectors } of reference('protocol-vectors.json').connections)
    expectDescribed(
      geometry,
      from,
      vectors.map(({ message }) => message),
    );
});

test.each([
  ['plane', 'client', { type: 'move', x: 1 }],
  ['plane', 'client', { type: 'move', x: '1', y: 2 }],
  ['plane', 'client', { type: 'move', x: 1, y: 2, z: null }],
  ['plane', 'client', { type: 'move', lat: 1, lng: 2 }],
  ['sphere', 'client', { type: 'watch', area: { minX: 0, minY: 0, maxX: 1, maxY: 1 } }],
  ['plane', 'client', { type: 'input', seq: 0.5, data: 1 }],
  ['plane', 'client', { type: 'moves', moves: [] }],
  ['plane', 'client', { x: 1, y: 2 }],
  ['plane', 'gateway', { type: 'move', x: 1, y: 2 }],
  ['plane', 'gateway', { type: 'patch', avatar: 1, fields: { mute: true } }],
  ['plane', 'server', { type: 'update', time: 1, enter: [{ id: 'a', x: 1, y: 2 }] }],
  ['plane', 'server', { type: 'spaceObjects', space: 'a', time: 1 }],
  ['plane', 'server', { type: 'ack' }],
])('on the %s, no %s sends %j', (geometry, from, message) => {
  expect(valid(geometry, from, message)).toBe(false);
});

test('unknown fields are allowed, also inside entries', () => {
  expect(valid('plane', 'client', { type: 'move', x: 1, y: 2, later: 1 })).toBe(true);
  const move = [{ id: 'a', lat: 1, lng: 2, later: 1 }];
  expect(valid('sphere', 'server', { type: 'update', time: 1, move, later: 1 })).toBe(true);
});

test.each([
  ['plane', (x, y) => ({ x, y }), { minX: -50, minY: -50, maxX: 50, maxY: 50 }],
  ['sphere', (x, y) => ({ lat: y / 1e5, lng: x / 1e5 }), { minLat: -0.01, minLng: -0.01, maxLat: 0.01, maxLng: 0.01 }],
])('the schema describes what a fleet on the %s takes and sends', async (geometry, at, area) => {
  const rules = {
    input(avatar) {
      avatar.update({ trusted: { hp: 9 }, private: 1 });
    },
    move: (_avatar, to) => to.z !== 13,
    calls: { echo: (_avatar, data) => data },
  };
  const settings = { geometry, rules, proxies: 1, hopHz: [20], maxWatched: 1, nearCount: 4, placeReach: 50 };
  const fleet = await devFleet(settings);
  const log = { client: [], gateway: [], server: [] };
  const heard = (type) => until(() => expect(log.server.map(({ type }) => type)).toContain(type));
  /** Resolves with a function that sends a request, which must succeed unless it names an error. */
  async function open(greeting) {
    const client = await Client.open(fleet.proxies[0]);
    client.socket.on('message', (text) => log.server.push(JSON.parse(text)));
    const ask = async (message, code?) => {
      log[message !== greeting && greeting.type === 'gateway' ? 'gateway' : 'client'].push(message);
      const answer = await client.request(message);
      expect(answer.type === 'error' ? answer.code : undefined, answer.message).toBe(code);
      return answer;
    };
    await ask(greeting);
    return Object.assign(ask, { client });
  }

  const token = fleet.apiKey;
  const mira = await open({ type: 'join', id: 'mira', ...at(0, 0), state: { hat: 1 }, times: true });
  const gateway = await open({ type: 'gateway', token, rules: true, times: true });
  await gateway({ type: 'join', avatar: 1, id: 'npc', ...at(1, 1), groups: ['g'], fields: { trusted: 1 } });
  await gateway({ type: 'join', avatar: 2, id: 'judge', ...at(2, 0), groups: ['g'], capacity: 2 });
  await open({ type: 'watch', area, token, times: true });
  await Promise.all([mira.client.sees('npc'), mira.client.sees('judge'), gateway.client.sees('mira')]);

  await mira({ type: 'move', ...at(0, 1), heading: 1, time: Date.now(), jump: true });
  await mira({ type: 'move', ...at(0, 2), z: 13 }, 'refused');
  await gateway({ type: 'moves', moves: [{ avatar: 1, ...at(1, 2), z: 1, time: 100, jump: true }] });
  await gateway({ type: 'patch', avatar: 1, fields: { private: 2, visibleTo: null } });
  await gateway({ type: 'announce', data: 1, space: 'default' });
  await gateway({ type: 'presence', avatar: 1, group: 'g' });
  await gateway({ type: 'send', avatar: 1, data: 1, group: 'g' });
  await gateway({ type: 'view', avatar: 1 });
  await gateway({ type: 'viewers', id: 'mira' });
  await mira({ type: 'density', area });
  await mira({ type: 'state', state: null });
  await mira({ type: 'send', data: [1], place: { ...at(0, 0), radius: 9 } });
  await mira({ type: 'input', seq: 1, data: {}, time: Date.now() });
  await mira({ type: 'call', name: 'echo', data: 1 });
  await mira({ type: 'neighbors' });
  await mira({ type: 'ping' });
  const put = { type: 'object.put', id: 'o', ...at(1, 0), version: 0, state: 1, ttlMs: 60_000 };
  const { version } = await mira(put);
  await mira(put, 'conflict');
  await mira({ type: 'object.delete', id: 'o', version });
  const { duty } = await mira({ type: 'arbiter.request', with: ['npc'], policy: 'nearest' });
  await mira({ type: 'arbiter.send', duty, data: 1 });
  await heard('arbiter.message');
  await mira({ type: 'arbiter.release', duty });
  await Promise.all(['sample', 'density', 'arbiter.end'].map(heard));

  await gateway({ type: 'travel', avatar: 2, space: 'cellar', ...at(0, 0) });
  await gateway({ ...put, space: 'cellar', readOnly: true });
  await mira({ type: 'travel', space: 'cellar', ...at(1, 1) });
  const api = apiOf(fleet);
  await api.post('teleport', { id: 'mira', space: 'default', ...at(5, 5) });
  await api.post('kick', { id: 'npc' });

  // The vectors have the other four.
  const rare = ['actors', 'arbiter.duties', 'arbiter.roam', 'relocate'];
  await Promise.all([...messagesOf(geometry, 'server').keys()].filter((type) => !rare.includes(type)).map(heard));
  for (const [from, messages] of Object.entries(log)) expectDescribed(geometry, from, messages);
});
