import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { connect } from './index.ts';
import { Inputs } from './inputs.ts';
import { FIRST_VIEW, logEvents, serve, WELCOME } from './testing/scripted-server.ts';

const next = (me, event) => new Promise((resolve) => me.on(event, resolve));

describe.each(['binary', 'json'])('in %s', (codec) => {
  async function start(script = {}, options = {}) {
    const join = (peer, { resume }) => peer.send({ ...WELCOME, resumed: !!resume }, FIRST_VIEW);
    const { socketUrl, peers } = await serve({ join, ...script });
    const me = await connect(socketUrl, { x: 0, y: 0, codec, ...options });
    await next(me, 'update');
    return { me, peers, log: logEvents(me) };
  }

  test('a call gives its result or its refusal, and is never sent twice', async () => {
    const { me, peers, log } = await start({
      call(peer, { ref, name, data }) {
        if (name === 'echo') peer.send({ type: 'ack', ref, result: data });
        else if (name === 'steal') peer.send({ type: 'error', ref, code: 'refused', message: 'no' });
        else peer.socket.close(4001);
      },
    });
    expect(await me.call('echo', { n: 1 })).toEqual({ n: 1 });
    await expect(me.call('steal')).rejects.toMatchObject({ code: 'refused', message: 'no' });
    await expect(me.call('echo', new Map())).rejects.toMatchObject({ code: 'bad_argument' });
    await expect(me.call('pay')).rejects.toMatchObject({ code: 'closed' });
    expect(await me.call('echo', 2)).toBe(2);
    expect(peers[1].received.slice(1)).toMatchObject([{ name: 'echo' }]);
    expect(log).not.toContain('error refused');
  });

  test('inputs are numbered, and the avatar follows what the server says of it', async () => {
    const { me, peers } = await start({
      input: (peer, { seq, data }) => peer.send({ type: 'self', seq, ...data }),
      move: (peer) => peer.send({ type: 'error', code: 'refused', message: '', x: 3, y: 0 }),
    });
    expect([me.trusted, me.private]).toEqual([null, null]);
    expect(me.input({ x: 2, y: 0, trusted: { hp: 9 }, private: 'key' })).toBe(1);
    expect(await next(me, 'self')).toEqual({ seq: 1, x: 2, y: 0, trusted: { hp: 9 }, private: 'key' });
    expect(me.input({ private: null })).toBe(2);
    await next(me, 'self');
    expect([me.position, me.trusted, me.private]).toEqual([{ x: 2, y: 0 }, { hp: 9 }, null]);

    me.move({ x: 99, y: 0 });
    expect(await next(me, 'error')).toMatchObject({ code: 'refused', position: { x: 3, y: 0 } });
    peers[0].socket.close(4001);
    await next(me, 'drop');
    expect(me.input('lost')).toBe(3);
    await next(me, 'reconnect');
    me.input({});
    await next(me, 'self');
    expect(peers[1].received).toMatchObject([{ type: 'join', x: 3 }, { seq: 4 }]);
    expect(me.trusted).toEqual({ hp: 9 });
  });

  test("a neighbor's trusted is there when it enters, and only real changes fire", async () => {
    const { me, peers } = await start();
    const log = [];
    for (const name of ['enter', 'trusted']) me.on(name, ({ trusted }) => log.push([name, trusted]));
    const enter = () => [{ id: 'ada', x: 1, y: 1, state: null }];
    const says = (trusted) => ({ type: 'update', time: 1, trusted: [{ id: 'ada', trusted }] });
    peers[0].send({ ...says(1), enter: enter() }, says(2), { ...says(2), reset: true, enter: enter() });
    peers[0].send({ ...FIRST_VIEW, time: 1, enter: enter() }, says(3), says(null));
    await expect.poll(() => log.join(' ')).toBe('enter,1 trusted,2 trusted, trusted,3 trusted,');
    expect(me.neighbors.get('ada')).toStrictEqual(enter()[0]);
  });

  test('a reconnect uses the last token that was not rejected, and a ban is final', async () => {
    const { me, peers } = await start(
      {
        token: (peer, { ref, token }) =>
          peer.send(token === 'bad' ? { type: 'error', ref, code: 'forbidden', message: '' } : { type: 'ack', ref }),
      },
      { token: 'old' },
    );
    await me.setToken('new');
    await expect(me.setToken('bad')).rejects.toMatchObject({ code: 'forbidden' });
    await expect(me.setToken(7)).rejects.toMatchObject({ code: 'bad_argument' });
    peers[0].socket.close(4001);
    await next(me, 'reconnect');
    expect(peers[1].received[0]).toMatchObject({ token: 'new' });
    peers[1].socket.close(4505, 'spam');
    expect(await next(me, 'close')).toEqual({ code: 4505, reason: 'spam' });
  });
});

test('inputs go out in order at the rate of the world, and only so many wait', () => {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  const sent = [];
  const inputs = new Inputs(
    ({ data }) => sent.push(data),
    () => 50,
    () => undefined,
  );
  for (let i = 0; i < 33 + 1024; i++) inputs.add(i, true);
  expect(() => inputs.add('more', true)).toThrow('1024 inputs wait');
  expect(sent).toHaveLength(33);
  vi.advanceTimersByTime(1000);
  expect(sent).toEqual([...Array(83).keys()]);
  inputs.clear();
  vi.advanceTimersByTime(1000);
  expect(sent).toHaveLength(83);
});
