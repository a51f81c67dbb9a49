// biome-ignore-all lint/correctness/noComponentHookFactories: A test runs once, so its components are defined once.
import { startDevFleet } from '@kiwano/cli';
import { connect } from '@kiwano/client';
import { Window } from 'happy-dom';
import { createElement as h, memo, StrictMode, useState } from 'react';
import { flushSync } from 'react-dom';
import { createRoot } from 'react-dom/client';
import { renderToString } from 'react-dom/server';
import { afterEach, expect, onTestFinished, test, vi } from 'vitest';
import { cableTo } from '../../../test/support/cable.ts';
import { player, until } from '../../../test/support/client.ts';
import * as hooks from './index.ts';

const { useAvatar, useAvatarEvent, useAvatarValue } = hooks;

const window = new Window();
vi.stubGlobal('window', window);

// React reports a misused hook here.
const complaints = vi.spyOn(console, 'error');
afterEach(() => expect(complaints.mock.calls).toEqual([]));

/** A world whose rules note each join and leave. */
async function start() {
  const visits = [];
  const rules = {
    join(avatar) {
      visits.push(`join ${avatar.id}`);
      avatar.update({ private: { coins: 0 } });
    },
    leave: (avatar) => visits.push(`leave ${avatar.id}`),
    calls: { earn: (avatar) => avatar.update({ private: { coins: avatar.private.coins + 1 } }) },
  };
  const world = await startDevFleet({ shards: 1, proxies: 1, tickHz: 50, lingerMs: 0, logLevel: 'silent', rules });
  const element = window.document.createElement('div');
  const root = createRoot(element);
  onTestFinished(async () => {
    root.unmount();
    await world.stop();
  });
  return {
    ...world,
    visits,
    render: (tree) => flushSync(() => root.render(tree)),
    shows: (text) => until(() => expect(element.textContent).toBe(text)),
  };
}

const strict = (...element) => h(StrictMode, null, h(...element));

function Status({ url, id, dials = [], onAvatar }) {
  const join = (signal) => {
    dials.push(id);
    return connect(url, { id, x: 0, y: 0, signal });
  };
  const { status, me, error, reason } = useAvatar(id ? join : null, [url, id]);
  if (me) onAvatar?.(me);
  return [status, me?.id, error?.code, reason].filter(Boolean).join(' ');
}

test('there are three hooks', () => {
  expect(Object.keys(hooks).sort()).toEqual(['useAvatar', 'useAvatarEvent', 'useAvatarValue']);
});

test('StrictMode connects once, another render not at all, and unmounting leaves', async () => {
  const { url, visits, render, shows } = await start();
  const dials = [];
  render(strict(Status, { url, dials }));
  await shows('idle');
  render(strict(Status, { url, dials, id: 'ada' }));
  await shows('connected ada');
  render(strict(Status, { url, dials, id: 'ada' }));
  render(null);
  await until(() => expect(visits).toEqual(['join ada', 'leave ada']));
  expect(dials).toEqual(['ada']);
});

test('a remount or a new dependency joins after the last avatar has left, so the id is free', async () => {
  const { url, visits, render, shows } = await start();
  const dials = [];
  const avatars = new Set();
  const props = { url, dials, id: 'ada', onAvatar: (me) => avatars.add(me) };
  render(strict(Status, { ...props, key: 1 }));
  await shows('connected ada');
  const [first] = avatars;
  const dialsAtClose = new Promise((resolve) => first.on('close', () => resolve(dials.length)));
  render(strict(Status, { ...props, key: 2 }));
  await shows('connected ada');
  expect(await dialsAtClose).toBe(1);
  for (const id of ['skipped', 'bo']) render(strict(Status, { ...props, key: 2, id }));
  await shows('connected bo');
  expect(dials).toEqual(['ada', 'ada', 'bo']);
  await until(() => expect(visits.filter((visit) => visit === 'leave ada')).toHaveLength(2));
});

test('an avatar that arrives after the unmount leaves, even if its join ignored the signal', async () => {
  const { url, visits, render } = await start();
  let given;
  const join = (signal) => {
    given = signal;
    render(null);
    return connect(url, { id: 'ada', x: 0, y: 0 });
  };
  render(strict(() => useAvatar(join, []).status));
  await until(() => expect(visits).toEqual(['join ada', 'leave ada']));
  expect(given.aborted).toBe(true);
});

test('the status follows a refusal, a drop, a reconnect and a kick', async () => {
  const { url, apiKey, render, shows } = await start();
  const cable = await cableTo(`${url.replace('http', 'ws')}/ws/0`);
  await player(url, { id: 'taken', x: 0, y: 0 });
  render(strict(Status, { url: cable.url, id: 'taken' }));
  await shows('failed id_taken');
  render(strict(Status, { url: cable.url, id: 'ada' }));
  await shows('connected ada');
  cable.refusing = true;
  cable.cut();
  await shows('reconnecting ada');
  cable.refusing = false;
  await shows('connected ada');
  const headers = { authorization: `Bearer ${apiKey}`, 'content-type': 'application/json' };
  await fetch(`${url}/v1/kick`, { method: 'POST', headers, body: JSON.stringify({ id: 'ada', reason: 'bedtime' }) });
  await shows('closed bedtime');
});

test('only the component whose value changed renders', async () => {
  const { url, render, shows } = await start();
  const [bo, cy] = [await player(url, { id: 'bo', x: 1, y: 0 }), await player(url, { id: 'cy', x: 0, y: 1 })];
  const renders = [];
  let ada;
  const Row = memo(({ me, id }) => {
    renders.push(id);
    return `${id}:${useAvatarValue(me, ({ neighbors }) => neighbors.get(id).state)?.mood ?? ''} `;
  });
  function List({ me }) {
    renders.push('list');
    const ids = useAvatarValue(me, ({ neighbors }) => [...neighbors.keys()].sort());
    return ids?.map((id) => h(Row, { key: id, me, id }));
  }
  function Purse({ me }) {
    renders.push('purse');
    return useAvatarValue(me, (me) => me.private)?.coins;
  }
  function Game() {
    renders.push('game');
    ada = useAvatar((signal) => connect(url, { x: 0, y: 0, signal }), []).me;
    return [h(List, { key: 1, me: ada }), h(Purse, { key: 2, me: ada })];
  }
  const rendersOf = async (change, text) => {
    renders.length = 0;
    await change();
    await shows(text);
    return renders;
  };
  render(h(Game));
  await shows('bo: cy: 0');

  expect(await rendersOf(() => bo.setState({ mood: 'glad' }), 'bo:glad cy: 0')).toEqual(['bo']);
  const walk = () => {
    bo.setState({ mood: 'glad' });
    bo.move({ x: 2, y: 0 });
    return until(() => expect(ada.neighbors.get('bo').x).toBe(2));
  };
  expect(await rendersOf(walk, 'bo:glad cy: 0')).toEqual([]);
  expect(await rendersOf(() => ada.call('earn'), 'bo:glad cy: 1')).toEqual(['purse']);
  // The selector of the row that goes now throws, which must not show.
  expect(await rendersOf(() => cy.leave(), 'bo:glad 1')).toEqual(['list']);
});

test('a neighbor, which the SDK changes in place, renders when it moves, and a clock does not loop', async () => {
  const { url, render, shows } = await start();
  const [ada, bo] = [await player(url, { x: 0, y: 0 }), await player(url, { id: 'bo', x: 1, y: 0 })];
  function Place({ id }) {
    useAvatarValue(ada, () => performance.now());
    return useAvatarValue(ada, (me) => me.neighbors.get(id))?.x ?? 'nobody';
  }
  render(strict(Place, { id: 'bo' }));
  await shows('1');
  bo.move({ x: 7, y: 0 });
  await shows('7');
  render(strict(Place, { id: 'cy' }));
  await shows('nobody');
});

test('in StrictMode the latest listener hears each event once, from the first view until the unmount', async () => {
  const { url, render, shows } = await start();
  const bo = await player(url, { id: 'bo', x: 1, y: 0 });
  const heard = [];
  let ada;
  function Chat({ me, prefix }) {
    const [entered, setEntered] = useState('');
    useAvatarEvent(me, 'enter', ({ id }) => setEntered((ids) => ids + id));
    useAvatarEvent(me, 'message', ({ data }) => heard.push(prefix + data));
    return entered;
  }
  function Game({ prefix }) {
    ada = useAvatar((signal) => connect(url, { id: 'ada', x: 0, y: 0, signal }), []).me;
    return ada && prefix && h(Chat, { me: ada, prefix });
  }
  const say = (data) => Promise.all([new Promise((resolve) => ada.on('message', resolve)), bo.send(data)]);
  render(strict(Game, { prefix: 'a' }));
  await shows('bo');
  await until(() => expect(bo.neighbors.has('ada')).toBe(true));
  await say(1);
  render(strict(Game, { prefix: 'b' }));
  await say(2);
  render(strict(Game));
  await say(3);
  expect(heard).toEqual(['a1', 'b2']);
});

test('a render on the server connects nothing', async () => {
  const dials = [];
  expect(renderToString(h(Status, { dials, id: 'ada' }))).toBe('connecting');
  await new Promise(setImmediate);
  expect(dials).toEqual([]);
});

test('a promise in place of the function, or no dependencies, is explained', () => {
  expect(() => useAvatar(Promise.resolve(), [])).toThrow('useAvatar takes a function');
  expect(() => useAvatar(() => {})).toThrow('an array of dependencies');
});
