import { describe, expect, test, vi } from 'vitest';
import { MAX_UNANSWERED } from './bounds.ts';
import { connect, KiwanoError } from './index.ts';
import { FIRST_VIEW, logEvents, serve, WORLD } from './testing/scripted-server.ts';

const WAIT = { timeout: 10_000, interval: 5 };

function answerSend(peer, { ref, to }) {
  peer.send(to === 'far' ? { type: 'error', ref, code: 'not_neighbor', message: 'not in view' } : { type: 'ack', ref });
}

describe.each(['binary', 'json'])('in %s', (codec) => {
  async function joined(script?, options?) {
    const { url, peers } = await serve(script);
    const me = await connect(url, { x: 0, y: 0, codec, ...options });
    peers[0].send(FIRST_VIEW);
    await new Promise((resolve) => me.on('update', resolve));
    return { me, log: logEvents(me), peer: peers[0] };
  }

  test('a whole stay reaches the server in order', async () => {
    const { me, log, peer } = await joined({ send: answerSend }, { id: 'me', z: 1, state: { hat: 'red' } });
    expect(me).toMatchObject({ id: 'me', world: WORLD });
    me.move({ x: 1.25, y: -2, heading: 0.5, texture: 'not for the wire' });
    me.setState(null);
    const sent = [me.send('hi'), me.send({ gift: 1 }, { to: 'a' })];
    await Promise.all([me.leave(), me.leave(), ...sent]);
    expect(peer.socket.protocol).toBe(codec === 'json' ? 'kiwano.v1.json' : 'kiwano.v1.bin');
    expect(peer.received).toEqual([
      {
        type: 'join',
        id: 'me',
        x: 0,
        y: 0,
        z: 1,
        state: { hat: 'red' },
        times: true,
        differences: true,
        relocatable: true,
      },
      { type: 'move', x: 1.25, y: -2, heading: 0.5 },
      { type: 'state', state: null },
      { type: 'send', data: 'hi', ref: 1 },
      { type: 'send', data: { gift: 1 }, to: 'a', ref: 2 },
      { type: 'leave', ref: 3 },
    ]);
    expect(log).toEqual(['close 1000']);
    expect(await peer.closed).toBe(1000);
  });

  // Vitest fails the run on an unhandled rejection, which covers the first send.
  test('a refused send rejects for those who wait, and is safe to ignore', async () => {
    const { me, log } = await joined({ send: answerSend });
    me.send(1, { to: 'far' });
    await expect(me.send(2, { to: 'far' })).rejects.toMatchObject({ code: 'not_neighbor', message: 'not in view' });
    await me.send(3);
    expect(log).toEqual(['error not_neighbor', 'error not_neighbor']);
  });

  test('after the end, sends reject and everything else is harmless', async () => {
    const { me, log } = await joined({ send: (peer) => peer.socket.close(4503) });
    await expect(me.send('unanswered')).rejects.toMatchObject({ code: 'closed' });
    me.move({ x: 1, y: 1 });
    me.setState(1);
    me.send('ignored');
    await expect(me.send('late')).rejects.toMatchObject({ code: 'closed' });
    await me.leave();
    expect(log).toEqual(['close 4503']);
  });

  test('unanswered sends are bounded, and do not block leaving', async () => {
    const { me, peer } = await joined();
    for (let i = 0; i < MAX_UNANSWERED; i++) me.send(i);
    await expect(me.send('one more')).rejects.toMatchObject({ code: 'backlog' });
    await me.leave();
    expect(await peer.closed).toBe(1000);
  });

  test('a server that stops reading costs bounded memory', async () => {
    const { me, log, peer } = await joined();
    peer.socket.pause();
    const state = 'x'.repeat(1000);
    for (let i = 0; i < 40_000; i++) me.setState(state);
    await vi.waitFor(() => expect(log).toEqual(['error backlog', 'drop 1006', 'reconnect false']), WAIT);
  });

  test('leave ends even if the server never answers', async () => {
    const { me, log, peer } = await joined({ leave: (peer) => peer.send({ type: 'message', from: 'a', data: 1 }) });
    await me.leave();
    expect(log).toEqual(['close 1000']);
    expect(await peer.closed).toBe(1000);
  });
});

const loop = {};
loop.self = loop;

test.each([
  ['x must be a finite number, not NaN', (me) => me.move({ x: Number.NaN, y: 0 })],
  ['y must be within ±100000000', (me) => me.move({ x: 0, y: 1e9 })],
  ['heading must be a finite number, not a string', (me) => me.move({ x: 0, y: 0, heading: 'north' })],
  ['the position must be an object', (me) => me.move(1, 2)],
  ['state takes 2002 bytes as JSON, over the limit of 1024', (me) => me.setState('x'.repeat(2000))],
  ['state is nested more than 32 deep', (me) => me.setState(loop)],
  ['state holds NaN', (me) => me.setState({ hp: Number.NaN })],
  ['data is missing', (me) => me.send()],
  ['data holds a bigint', (me) => me.send([1n])],
  ['to must have 1 to 64 characters', (me) => me.send(1, { to: '' })],
  ['options must be an object', (me) => me.send('secret', 'a')],
  ['there is no event "join"', (me) => me.on('join', () => {})],
  ['the listener must be a function', (me) => me.on('enter')],
])('a bad argument throws at the call, and sends nothing: %s', async (message, call) => {
  const { url, peers } = await serve();
  const me = await connect(url, { x: 0, y: 0 });
  expect(() => call(me)).toThrow(KiwanoError);
  expect(() => call(me)).toThrow(message);
  await me.leave();
  expect(peers[0].received.map(({ type }) => type)).toEqual(['join', 'leave']);
});
