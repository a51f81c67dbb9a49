import { Refusal } from '@kiwano/server';
import { expect, test } from 'vitest';
import { Client, until } from '../../../../../test/support/client.ts';
import { tokenFor } from '../../../../../test/support/sdk-world.ts';
import { call, ruledWorld } from './support.ts';

test('a join hook refuses, places and dresses an avatar before anybody sees it', async () => {
  const world = await ruledWorld({
    async join(avatar) {
      if (avatar.id === 'no') return false;
      if (avatar.id === 'rude') throw new Refusal('say please');
      if (avatar.id === 'out') avatar.kick('not today');
      await new Promise((resolve) => setImmediate(resolve));
      avatar.update({ trusted: { name: avatar.state }, private: 'secret' });
      if (avatar.id === 'new') avatar.teleport({ x: 7, y: 8 });
      avatar.send('hello');
    },
  });
  const eye = await world.join('eye');
  const seen = [];
  eye.onUpdate = (update) => seen.push(update);
  expect(await world.tryJoin('no')).toMatchObject({ code: 'refused' });
  expect(await world.tryJoin('rude')).toMatchObject({ code: 'refused', message: 'say please' });
  expect(await Client.turnedAway(world.proxies[0], 'json', { id: 'out' })).toBe('4503 not today');
  const me = await world.join('new', { state: 'Ada' });
  await eye.sees('new');
  expect(seen).toMatchObject([
    { enter: [{ id: 'new', x: 7, y: 8 }], trusted: [{ id: 'new', trusted: { name: 'Ada' } }] },
  ]);
  expect(JSON.stringify(seen)).not.toContain('secret');
  await until(() =>
    expect(me.inbox.map(({ type }) => type).sort()).toEqual(['announcement', 'self', 'teleport', 'welcome']),
  );
  expect(me.all('self')).toEqual([{ type: 'self', x: 7, y: 8, trusted: { name: 'Ada' }, private: 'secret' }]);
});

test('nobody sees a move, state, message, object or travel that a hook refuses', async () => {
  const values = [];
  const unless = (isBad) => (_avatar, value) => values.push(value) && !isBad(value);
  const world = await ruledWorld({
    move: unless(({ x }) => x > 50),
    state: unless((state) => state === 'bad'),
    send: unless(({ data }) => data === 'bad'),
    object: unless(({ state }) => state === 'bad'),
    travel: async (avatar, to) => unless(({ space }) => space === 'bad')(avatar, to),
  });
  const [me, eye] = [await world.join('me'), await world.join('eye')];
  await me.sees('eye');
  const seen = [];
  eye.onUpdate = (update) => seen.push(update);
  const requests = (word, x) => [
    { type: 'move', x, y: 0, heading: 1 },
    { type: 'state', state: word },
    { type: 'send', data: word, to: 'eye' },
    { type: 'object.put', id: 'box', version: 0, x: 1, y: 1, state: word },
    { type: 'travel', space: word, x: 2, y: 2 },
  ];
  for (const request of requests('bad', 77)) expect(await me.request(request)).toMatchObject({ code: 'refused' });
  expect(me.all('error')[0]).toMatchObject({ x: 0, y: 0 });
  // A travel within the space is no way round a wall.
  expect(await me.request({ type: 'travel', space: 'default', x: 77, y: 0 })).toMatchObject({ code: 'refused' });
  values.length = 0;
  for (const request of requests('good', 3)) expect(await me.request(request)).toMatchObject({ type: 'ack' });
  expect(values).toEqual([
    { x: 3, y: 0, heading: 1 },
    'good',
    { data: 'good', to: 'eye' },
    { type: 'put', id: 'box', version: 0, space: 'default', x: 1, y: 1, state: 'good' },
    { space: 'good', x: 2, y: 2 },
  ]);
  await until(() => expect(eye.departed).toEqual(['me']));
  expect(JSON.stringify([seen, eye.all('message')])).not.toMatch(/bad|"x":77/);
  expect(await world.metric('kiwano_rules_refusals_total', 'hook="move"')).toBe(2);
});

test('a move hook sees no move that is too fast, and its own move wins', async () => {
  const seen = [];
  const move = (avatar, to) => {
    seen.push(to.x);
    if (to.x > 5) avatar.move({ x: 5, y: 0 });
  };
  const me = await (await ruledWorld({ move }, { maxSpeed: 10 })).join('me');
  expect(await me.request({ type: 'move', x: 1000, y: 0 })).toMatchObject({ code: 'too_fast' });
  expect(await me.request({ type: 'move', x: 9, y: 0 })).toMatchObject({ code: 'refused', x: 5 });
  expect(seen).toEqual([9]);
});

test('a resume is no way through a wall, and runs neither join nor leave', async () => {
  const log = [];
  const world = await ruledWorld({
    join: () => void log.push('join'),
    leave: (avatar, reason) => void log.push(`${reason} ${avatar.x} ${avatar.private}`),
    move: (_avatar, { x }) => x < 50,
    calls: { keep: (avatar, data) => avatar.update({ private: data }), where: ({ x }) => x },
  });
  let me = await world.join('me');
  await call(me, 'keep', 'gold');
  for (const proxy of [0, 1, 1, 0]) {
    const old = me;
    me = await old.resumeAt(world.proxies[proxy], 'json', { x: 99 });
    expect(await old.closed).toBe(4502);
    expect(await call(me, 'where')).toMatchObject({ result: 0 });
  }
  await me.request({ type: 'move', x: 4, y: 0 });
  await me.request({ type: 'leave' });
  await until(() => expect(log).toEqual(['join', 'left 4 gold']));
});

test('a resume brings no height, heading or state that the rules refuse', async () => {
  const world = await ruledWorld({
    move: (_avatar, { z, heading }) => z === undefined && heading === undefined,
    state: (_avatar, state) => state !== 'king',
    calls: { me: ({ z = null, heading = null, state }) => [z, heading, state] },
  });
  let me = await world.join('me', { state: 'pawn' });
  const other = await world.join('other');
  await until(() => expect(other.view.get('me')).toMatchObject({ state: 'pawn' }));
  for (const proxy of [0, 1]) {
    me = await me.resumeAt(world.proxies[proxy], 'json', { z: 9, heading: 1, state: 'king' });
    await until(async () => expect(await call(me, 'me')).toMatchObject({ result: [null, null, 'pawn'] }));
  }
  await me.resumeAt(world.proxies[0], 'json', { state: 'knight' });
  await until(() => expect(other.view.get('me')).toMatchObject({ state: 'knight' }));
});

test('leave has the reason, and runs for those who remain when the world stops', async () => {
  const log = [];
  const rules = {
    leave: async (avatar, reason) => {
      await new Promise((resolve) => setImmediate(resolve));
      log.push(`${avatar.id} ${reason}`);
    },
    calls: { quit: (avatar) => avatar.kick('é'.repeat(200)), ban: ({ id }, _, world) => world.ban({ id, seconds: 5 }) },
  };
  const world = await ruledWorld(rules, { resumeGraceMs: 200, jwtSecret: 'long enough to sign the tokens here' });
  const join = async (id) => world.join(id, { token: await tokenFor(id) });
  const [lost, kicked, banned] = [await join('a'), await join('b'), await join('c')];
  lost.socket.terminate();
  kicked.send({ type: 'call', name: 'quit' });
  banned.send({ type: 'call', name: 'ban' });
  expect([await kicked.closed, kicked.reason, await banned.closed]).toEqual([4503, 'é'.repeat(61), 4505]);
  await join('d');
  await join('d');
  await until(() => expect(log.toSorted()).toEqual(['a lost', 'b kicked', 'c banned', 'd replaced']));
  await world.stop();
  expect(log.slice(4)).toEqual(['d lost']);
});

test('a fresh join brings no state that the rules refuse', async () => {
  const world = await ruledWorld({ state: (_, state) => state !== 'bad' });
  const eye = await world.join('eye');
  const updates = [];
  eye.onUpdate = (update) => updates.push(update);
  const rude = await world.join('rude', { state: 'bad' });
  const kind = await world.join('kind', { state: 'good' });
  await until(() => expect(rude.all('error')).toMatchObject([{ code: 'refused' }]));
  await eye.sees('rude');
  await eye.sees('kind');
  const entered = updates.flatMap(({ enter = [] }) => enter);
  expect(Object.fromEntries(entered.map(({ id, state = null }) => [id, state]))).toEqual({ rude: null, kind: 'good' });
  expect(JSON.stringify(updates)).not.toContain('bad');
  expect(kind.all('error')).toEqual([]);
});

test('the move hook sees each of the moves that have waited, so a walk round a corner passes', async () => {
  const world = await ruledWorld({
    join: () => new Promise((resolve) => setTimeout(resolve, 100)),
    move: ({ x, y }, to) => x === to.x || y === to.y,
  });
  const client = await Client.open(world.proxies[0]);
  client.send({ type: 'join', x: 0, y: 0 });
  client.send({ type: 'move', x: 5, y: 0 });
  expect(await client.request({ type: 'move', x: 5, y: 5 })).toMatchObject({ type: 'ack' });
});

test('a banned id is closed with its reason, and the join hook does not see it', async () => {
  const joined = [];
  const world = await ruledWorld({
    join({ id }) {
      joined.push(id);
      return id !== 'troll';
    },
    calls: { ban: (_, id, world) => world.ban({ id, seconds: 600, reason: 'spam' }) },
  });
  await call(await world.join('mira'), 'ban', 'troll');
  const troll = await Client.open(world.proxies[1]);
  troll.send({ type: 'join', id: 'troll', x: 0, y: 0 });
  expect([await troll.closed, troll.reason, joined]).toEqual([4505, 'spam', ['mira']]);
});

test('the error names a call or an ask that the rules do not have', async () => {
  const world = await ruledWorld({
    calls: { poke: ({ id }, _, world) => world.ask(id, 'poked').catch(({ message }) => message) },
  });
  const client = await world.join('a');
  expect(await call(client, 'pkoe')).toMatchObject({
    code: 'not_found',
    message: expect.stringContaining('call "pkoe"'),
  });
  expect((await call(client, 'poke')).result).toContain('no ask "poked"');
});

test('a rule that throws, hangs or gives nonsense harms only its own request', async () => {
  const loop = { self: undefined };
  loop.self = loop;
  const calls = {
    throws: () => JSON.parse('a private detail'),
    throwsNothing: () => Promise.reject(),
    hangs: () => new Promise(() => {}),
    loop: () => loop,
    big: () => 1n,
    huge: () => 'x'.repeat(10_000),
    getter: () => ({
      get x() {
        throw new Error('a private detail');
      },
    }),
    badField: (avatar) => avatar.update({ hp: 1 }),
    badMove: (avatar) => avatar.move({ x: Number.NaN, y: 0 }),
    assigns: (avatar) => {
      avatar.trusted.hp = 0;
    },
  };
  const world = await ruledWorld({
    join: (avatar) => avatar.update({ trusted: { hp: 1 } }),
    state: async () => false,
    calls: { ...calls, fine: (avatar) => avatar.trusted },
  });
  const me = await world.join('me');
  const answers = Promise.all([
    ...Object.keys(calls).map((name) => call(me, name)),
    me.request({ type: 'state', state: 1 }),
  ]);
  expect(await call(me, 'fine')).toMatchObject({ result: { hp: 1 } });
  for (const answer of await answers)
    expect(answer).toMatchObject({ code: 'internal', message: "a rule failed: see the server's log" });
  for (const name of ['missing', 'constructor', '__proto__'])
    expect(await call(me, name)).toMatchObject({ code: 'not_found' });
  expect(await world.metric('kiwano_rules_failures_total')).toBe(11);
});

test('calls that wait are limited', async () => {
  const gate = { open: undefined };
  const opened = new Promise((resolve) => (gate.open = resolve));
  const me = await (await ruledWorld({ calls: { wait: () => opened } })).join('me');
  const answers = Array.from({ length: 33 }, () => call(me, 'wait'));
  expect(await answers.pop()).toMatchObject({ code: 'rate_limited' });
  gate.open(1);
  for (const answer of answers) expect(await answer).toMatchObject({ result: 1 });
});

test('inputs past the rate wait, and later messages wait behind them', async () => {
  const times = [];
  const rules = {
    join: (avatar) => avatar.update({ controlled: true }),
    input(avatar, dx) {
      times.push(performance.now());
      if (dx < 0) throw new Refusal('only forwards');
      avatar.move({ x: avatar.x + dx, y: 0 });
    },
    calls: { where: ({ x }) => x },
  };
  const me = await (await ruledWorld(rules, { inputsPerSecond: 40 })).join('me');
  for (let seq = 1; seq <= 31; seq++) me.send({ type: 'input', seq, data: seq === 31 ? -1 : 1 });
  expect(await call(me, 'where')).toMatchObject({ result: 30 });
  // Thirty gaps of 25 ms, less the quarter of a second that is saved up.
  expect(times.at(-1) - times[0]).toBeGreaterThan(490);
  expect(me.all('error')).toMatchObject([{ code: 'refused', message: 'only forwards' }]);
  await until(() => expect(me.all('self').at(-1).seq).toBe(31));
});

test("a gateway's avatars are under the rules only if it asks", async () => {
  const world = await ruledWorld({ move: () => false, calls: { who: ({ id, claims }) => [id, claims] } });
  const answers = async (id, rules) => {
    const gateway = await Client.open(world.proxies[0]);
    await gateway.request({ type: 'gateway', token: world.apiKey, rules });
    await gateway.request({ type: 'join', avatar: 1, id, x: 0, y: 0 });
    return [
      await gateway.request({ type: 'move', avatar: 1, x: 1, y: 1 }),
      await gateway.request({ type: 'call', avatar: 1, name: 'who' }),
    ];
  };
  expect(await answers('free')).toMatchObject([{ type: 'ack' }, { code: 'not_found' }]);
  expect(await answers('ruled', true)).toMatchObject([{ code: 'refused' }, { result: ['ruled', {}] }]);
});

test('on the sphere, rules speak in degrees', async () => {
  const rules = {
    move: (_avatar, { lat }) => lat < 60,
    calls: {
      async hop(avatar) {
        avatar.move({ lat: avatar.lat + 1, lng: 20 });
        return [avatar, await avatar.neighbors()];
      },
    },
  };
  const world = await ruledWorld(rules, { geometry: 'sphere' });
  const [me, other] = [await Client.open(world.proxies[0]), await Client.open(world.proxies[1])];
  await me.request({ type: 'join', id: 'me', lat: 50, lng: 10 });
  await other.request({ type: 'join', id: 'other', lat: -3, lng: 179.5 });
  await me.sees('other');
  expect(await me.request({ type: 'move', lat: 61, lng: 10 })).toMatchObject({ code: 'refused', lat: 50, lng: 10 });
  expect((await call(me, 'hop')).result).toMatchObject([
    { id: 'me', lat: 51, lng: 20 },
    [{ id: 'other', lat: -3, lng: 179.5 }],
  ]);
});

test('a world without rules says so', async () => {
  const me = await (await ruledWorld(undefined)).join('me');
  expect(await call(me, 'shoot')).toMatchObject({ code: 'not_found' });
  expect(await me.request({ type: 'input', seq: 1, data: 0 })).toMatchObject({ code: 'not_found' });
});

test('a travel hook can send the avatar elsewhere, and wait for that', async () => {
  const travel = async (avatar) => {
    await avatar.teleport({ space: 'dungeon', x: 7, y: 7 });
    return false;
  };
  const me = await (await ruledWorld({ travel })).join('me');
  expect(await me.request({ type: 'travel', space: 'gate', x: 0, y: 0 })).toMatchObject({ code: 'refused' });
  expect(me.all('teleport')).toMatchObject([{ space: 'dungeon', x: 7 }]);
});

test('a leave waits for the requests before it, and the next join for the leave hook', async () => {
  const log = [];
  const pause = () => new Promise((resolve) => setTimeout(resolve, 50));
  const world = await ruledWorld({
    join: () => void log.push('load'),
    travel: pause,
    calls: { wave: () => void log.push('wave') },
    leave: () => pause().then(() => log.push('save')),
  });
  const me = await world.join('me');
  me.send({ type: 'travel', space: 'hall', x: 0, y: 0 });
  me.send({ type: 'call', name: 'wave' });
  me.send({ type: 'leave' });
  await me.request({ type: 'join', id: 'me', x: 0, y: 0 });
  expect(log).toEqual(['load', 'wave', 'save', 'load']);
});
