import { once } from 'node:events';
import { createServer } from 'node:http';
import { decodeJwt, exportJWK, generateKeyPair, SignJWT, UnsecuredJWT } from 'jose';
import { describe, expect, onTestFinished, test } from 'vitest';
import { band, Client, CODECS, devFleet, exact, player, until } from '../../support/client.ts';
import { kiwano } from '../replay/run-kiwano.ts';

const [jwtSecret, oldSecret, otherSecret] = ['new', 'old', 'other'].map((word) => word.padEnd(32, '-'));
const seconds = () => Math.floor(Date.now() / 1000);

function sign(claims, key = jwtSecret, header = { alg: 'HS256' }) {
  const token = new SignJWT({ sub: 'ada', exp: seconds() + 600, ...claims }).setProtectedHeader(header);
  return token.sign(typeof key === 'string' ? Buffer.from(key) : key);
}

async function keyServer() {
  const state = { keys: [], down: false };
  const server = createServer((_, response) =>
    response.writeHead(state.down ? 502 : 200).end(JSON.stringify({ keys: state.keys })),
  );
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  const publish = async (kid) => {
    const { publicKey, privateKey } = await generateKeyPair('ES256');
    state.keys.push({ ...(await exportJWK(publicKey)), kid });
    return privateKey;
  };
  return Object.assign(state, { publish, url: `http://127.0.0.1:${server.address().port}/keys` });
}

describe.each(CODECS)('in %s', (codec) => {
  test('a token must be signed, alive, and meant for this world and this id', async () => {
    const world = { iss: 'login', aud: ['shop', 'game'] };
    const settings = { jwtSecret, jwtSecretPrevious: oldSecret, jwtIssuer: 'login', jwtAudience: 'game' };
    const { proxies, apiKey } = await devFleet(settings);
    for (const [token, reason] of [
      [undefined, 'this world requires a token'],
      ['junk', 'the token is not a signed JWT'],
      [new UnsecuredJWT({ ...world, sub: 'ada', exp: seconds() + 60 }).encode(), 'not signed with a key'],
      [await sign(world, otherSecret), 'not signed with a key'],
      [await sign({ ...world, exp: seconds() - 1 }), 'has expired'],
      [await sign({ ...world, exp: undefined }), 'exp is missing'],
      [await sign({ ...world, nbf: seconds() + 300 }), 'nbf is not accepted'],
      [await sign({ ...world, iss: 'elsewhere' }), 'iss is not accepted'],
      [await sign({ ...world, aud: 'shop' }), 'aud is not accepted'],
      [await sign({ ...world, sub: 'x'.repeat(65) }), 'sub must have 1 to 64 characters'],
      [await sign({ ...world, grants: 'gateway' }), 'must be arrays of strings'],
      [await sign({ ...world, sub: 'bo' }), "the id is not the token's sub"],
    ]) {
      expect(await Client.turnedAway(proxies[0], codec, { id: 'ada', token })).toMatch(new RegExp(`^4501 .*${reason}`));
    }
    const ada = await Client.join(proxies[0], codec, { token: await sign(world) });
    await Client.join(proxies[1], codec, { x: 1, token: await sign({ ...world, sub: 'bo' }, oldSecret) });
    await Client.join(proxies[1], codec, { x: 2, id: 'npc', token: apiKey });
    await until(() => expect([ada.id, ...[...ada.view.keys()].sort()]).toEqual(['ada', 'bo', 'npc']));
    expect(await Client.turnedAway(proxies[1], codec, { id: 'ada', resume: ada.welcome.resume })).toMatch(/^4501/);
  });

  test('of two tabs with one token, the older is told not to come back, and its resume dies', async () => {
    const { proxies } = await devFleet({ jwtSecret });
    const token = await sign({});
    const first = await Client.join(proxies[0], codec, { token, state: 'first' });
    const second = await player(proxies[0], { x: 0, y: 0, token, codec });
    expect(await first.closed).toBe(4502);
    const third = await first.resumeAt(proxies[1], codec, { token });
    expect(third.welcome.resumed).toBe(false);
    await until(() => expect(second.events).toEqual(['close 4502']));
    expect(await third.request({ type: 'ping' })).toMatchObject({ type: 'ack' });
  });
});

test('a login far away, on another shard, leaves no ghost', async () => {
  const { proxies, apiKey: token, series } = await devFleet({ jwtSecret, shards: 3, splitAt: 25 });
  const crowd = await band(proxies, 60, () => ({ token }));
  await until(async () => expect(await series('kiwano_shard_hosted')).not.toContain(0));
  await exact(crowd);
  const [first] = crowd;
  crowd[0] = await Client.join(proxies[1], 'json', { x: 5000, y: 3, token: await sign({ sub: first.id }) });
  expect(await first.closed).toBe(4502);
  await exact(crowd);
});

test('of logins at the same moment, exactly one stays', async () => {
  const { proxies } = await devFleet({ jwtSecret, shards: 2 });
  const token = await sign({});
  const tabs = await Promise.all([0, 1, 0, 1].map((index) => Client.open(proxies[index])));
  const closes = [];
  for (const [index, tab] of tabs.entries()) {
    tab.send({ type: 'join', x: 1000 * index, y: 0, token });
    tab.closed.then((code) => closes.push(code));
  }
  await until(() => expect(closes).toEqual([4502, 4502, 4502]));
  const winner = tabs.find(({ socket }) => socket.readyState === socket.OPEN);
  const watcher = await Client.join(proxies[0], 'json', { y: 9, token: await sign({ sub: 'bo' }) });
  await watcher.sees('ada', { x: 1000 * tabs.indexOf(winner) });
});

test('published keys can change, and their outage is no verdict on a token', async () => {
  const keys = await keyServer();
  const { proxies } = await devFleet({ jwksUrl: keys.url });
  const token = await sign({}, await keys.publish('one'), { alg: 'ES256', kid: 'one' });
  keys.down = true;
  const client = await Client.open(proxies[0]);
  const refusal = await client.request({ type: 'join', x: 0, y: 0, token });
  expect(refusal).toMatchObject({ code: 'overloaded', retryAfterMs: 1000 });
  keys.down = false;
  await player(proxies[0], { x: 0, y: 0, token });

  const next = await keys.publish('two');
  await Client.join(proxies[0], 'json', { token: await sign({ sub: 'bo' }, next, { alg: 'ES256', kid: 'two' }) });
  await Client.join(proxies[0], 'json', { token: await sign({ sub: 'cy' }, next, { alg: 'ES256' }) });
  for (const forged of [
    await sign({}, next, { alg: 'ES256', kid: 'one' }),
    await sign({}, next, { alg: 'ES256', kid: 'three' }),
    await sign({}, JSON.stringify(keys.keys[0]), { alg: 'HS256', kid: 'one' }),
  ]) {
    expect(await Client.turnedAway(proxies[0], 'json', { token: forged })).toMatch(/^4501/);
  }
});

test('only allowed origins, and programs that have none, can open a socket', async () => {
  const { proxies } = await devFleet({ allowedOrigins: 'https://Game.example/, https://*.cdn.example' });
  for (const origin of [undefined, 'https://game.example', 'https://a.cdn.example'])
    await Client.open(proxies[0], 'json', { origin });
  for (const origin of ['null', 'http://game.example', 'https://game.example:8443', 'https://xcdn.example'])
    await expect(Client.open(proxies[0], 'json', { origin })).rejects.toThrow('403');
});

test("a provider's token for another audience displaces nobody", async () => {
  const keys = await keyServer();
  const key = await keys.publish('one');
  const issue = (claims) => sign(claims, key, { alg: 'ES256', kid: 'one' });
  const { proxies } = await devFleet({ jwksUrl: keys.url, jwtSecret });
  const ada = await Client.join(proxies[0], 'json', { token: await issue({}) });
  for (const aud of ['shop', ['shop', 'mail']])
    expect(await Client.turnedAway(proxies[0], 'json', { token: await issue({ aud }) })).toMatch(
      /^4501 .*--jwt-audience/,
    );
  await Client.join(proxies[0], 'json', { x: 1, token: await sign({ sub: 'bo', aud: 'game' }) });
  await ada.sees('bo');

  const named = await devFleet({ jwksUrl: keys.url, jwtAudience: 'game', jwtIdClaim: 'player' });
  const cy = await Client.join(named.proxies[0], 'json', { token: await issue({ aud: ['game'], player: 'cy' }) });
  expect(cy.id).toBe('cy');
});

test('kiwano token writes the claims that the proxies are told to read', async () => {
  const variables = { KIWANO_JWT_SECRET: jwtSecret, KIWANO_JWT_GROUPS_CLAIM: 'teams' };
  const flags = ['--groups', 'red', '--jwt-id-claim', 'player', '--jwt-groups-prefix', 'game-'];
  const ofSpaces = ['--space', 'lobby', '--spaces', 'bar, room-*', '--trusted', '{"role":"host"}'];
  const { stdout } = await kiwano(['token', 'ada', ...flags, ...ofSpaces], variables);
  expect(decodeJwt(stdout.trim())).toMatchObject({ player: 'ada', teams: ['game-red'] });
  expect(decodeJwt(stdout.trim())).toMatchObject({
    space: 'lobby',
    spaces: ['bar', 'room-*'],
    trusted: { role: 'host' },
  });
});

test('a minted token joins, bots need none, and no token, resume or secret reaches the output', async () => {
  const apiKey = 'a-key-that-stays-secret';
  const jwksUrl = `${Object.assign(await keyServer(), { down: true }).url}?key=${otherSecret}`;
  const variables = { KIWANO_JWT_SECRET: jwtSecret, KIWANO_JWT_AUDIENCE: 'game' };
  const flags = ['--port', '0', '--shards', '1', '--bots', '1', '--log-level', 'debug', '--api-key', apiKey];
  const dev = kiwano(['dev', ...flags, '--jwks-url', jwksUrl, '--jwt-secret-previous', oldSecret], variables);
  let banner = '';
  dev.child.stdout.on('data', (text) => (banner += text));
  const token = (await kiwano(['token', 'ada', '--grants', 'gateway', '--groups', 'red'], variables)).stdout.trim();
  await until(() => expect(banner).toContain('needs a token'));
  const url = `ws://${/Connect to +http:..(\S+)/.exec(banner)[1]}/ws/0`;

  const ada = await Client.join(url, 'json', { token });
  await ada.sees('bot-1');
  const again = await ada.resumeAt(url, 'binary', { token });
  await again.request({ type: 'join', x: 'bad', token });
  await Client.turnedAway(url, 'json', { id: 'bo', token });
  const { privateKey } = await generateKeyPair('ES256');
  const unchecked = await sign({}, privateKey, { alg: 'ES256' });
  await (await Client.open(url)).request({ type: 'join', x: 0, y: 0, token: unchecked });
  dev.child.kill('SIGTERM');
  const { stdout, stderr } = await dev;
  expect(stderr).toContain('cannot fetch --jwks-url');
  const secrets = [jwtSecret, oldSecret, otherSecret, apiKey, ada.welcome.resume];
  for (const secret of [...secrets, ...token.split('.').slice(1), unchecked.split('.')[2]])
    expect(stdout + stderr).not.toContain(secret);
});
