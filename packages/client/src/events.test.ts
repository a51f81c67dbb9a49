import { describe, expect, test, vi } from 'vitest';
import { connect } from './index.ts';
import { logEvents, serve, WELCOME } from './testing/scripted-server.ts';

const at = (id, x, more = {}) => ({ id, x, y: 0, state: null, ...more });
const update = (time, sections) => ({ type: 'update', time, ...sections });

describe.each(['binary', 'json'])('in %s', (codec) => {
  async function joined(script?, options?) {
    const { url, peers } = await serve(script);
    const me = await connect(url, { x: 0, y: 0, codec, ...options });
    const log = logEvents(me);
    const until = (line) => vi.waitUntil(() => log.includes(line), { timeout: 10_000, interval: 5 });
    return { me, log, until, peer: peers[0] };
  }

  test('updates keep one live view, and events follow in order', async () => {
    const { me, log, until, peer } = await joined();
    const { neighbors } = me;
    peer.send(update(1, { reset: true, enter: [at('a', 1), at('é', 2, { z: 5, heading: 1 })] }));
    await until('update 1');
    const held = neighbors.get('é');
    const move = [{ id: 'é', x: 2.5, y: -1, heading: 2 }];
    peer.send(update(2, { leave: ['a'], enter: [at('c', 3)], move, state: [{ id: 'é', state: { hp: 3 } }] }));
    await until('update 2');
    expect(log).toEqual(['enter a', 'enter é', 'update 1', 'leave a', 'enter c', 'move é', 'state é', 'update 2']);
    expect([...neighbors.keys()]).toEqual(['é', 'c']);
    expect(held).toEqual({ id: 'é', x: 2.5, y: -1, z: 5, heading: 2, state: { hp: 3 } });
    expect(me.bytesReceived).toBe(peer.bytesSent);
  });

  test('a reset reports only the real differences', async () => {
    const { me, log, until, peer } = await joined();
    const same = at('same', 1, { state: { bag: [1] } });
    peer.send(update(1, { enter: [same, at('gone', 2), at('moved', 3), at('landed', 4, { z: 9 }), at('hurt', 5)] }));
    await until('update 1');
    const held = me.neighbors.get('moved');
    log.length = 0;
    const enter = [at('new', 6), at('hurt', 5, { state: 1 }), at('landed', 4), at('moved', 3.5), same];
    peer.send(update(2, { reset: true, enter }));
    await until('update 2');
    expect(log).toEqual(['leave gone', 'enter new', 'move landed', 'move moved', 'state hurt', 'update 2']);
    expect(me.neighbors).toStrictEqual(new Map(enter.map((entry) => [entry.id, entry])));
    expect(me.neighbors.get('moved')).toBe(held);
  });

  test('what comes with the welcome reaches listeners added after connect', async () => {
    const { log, until } = await joined({
      join(peer) {
        peer.send(WELCOME, update(1, { reset: true, enter: [at('a', 1)] }), { type: 'message', from: 'a', data: 0 });
        peer.socket.close(4503);
      },
    });
    await until('close 4503');
    expect(log).toEqual(['enter a', 'update 1', 'message a 0', 'leave a', 'close 4503']);
  });

  test('a throwing listener harms neither the view nor other listeners', async () => {
    const { me, until, peer } = await joined();
    const bug = new Error('no sprite');
    const [sizes, errors] = [[], []];
    me.on('enter', () => {
      throw bug;
    });
    me.on('enter', () => sizes.push(me.neighbors.size));
    me.on('error', (error) => errors.push(error));
    peer.send(update(1, { enter: [at('a', 1), at('b', 2)] }));
    await until('update 1');
    expect(sizes).toEqual([2, 2]);
    expect(errors).toMatchObject(Array(2).fill({ code: 'listener_failed', cause: bug }));
  });

  test('a throwing error listener goes to the console, once', async () => {
    const { me, log, until, peer } = await joined();
    const printed = vi.spyOn(console, 'error').mockImplementation(() => {});
    me.on('error', () => JSON.parse('{'));
    peer.send({ type: 'error', code: 'rate_limited', message: 'slow down' }, update(1));
    await until('update 1');
    expect(log).toEqual(['error rate_limited', 'update 1']);
    expect(printed.mock.calls).toMatchObject([[{ code: 'listener_failed' }]]);
    printed.mockRestore();
  });

  test('unsubscribing takes effect at once, and only for that subscription', async () => {
    const { me, until, peer } = await joined();
    const listener = vi.fn();
    me.on('enter', () => off());
    const off = me.on('enter', listener);
    me.on('enter', listener);
    peer.send(update(1, { enter: [at('a', 1)] }));
    await until('update 1');
    expect(listener).toHaveBeenCalledTimes(1);
  });

  test('without reconnecting, a broken link empties the view, then closes', async () => {
    const { me, log, until, peer } = await joined({}, { reconnectTimeoutMs: 0 });
    peer.send(update(1, { enter: [at('a', 1)] }));
    await until('update 1');
    peer.socket.terminate();
    await until('close 1006');
    expect(log.slice(2)).toEqual(['leave a', 'close 1006']);
    expect(me.neighbors.size).toBe(0);
  });

  test('messages of a later version are ignored', async () => {
    const { log, until, peer } = await joined();
    peer.socket.send(peer.binary ? Uint8Array.of(99, 1, 0) : '{"type":"weather"}');
    peer.send(update(1));
    await until('update 1');
    expect(log).toEqual(['update 1']);
  });

  test.each([
    ['bytes that mean nothing', (peer) => peer.socket.send(Uint8Array.of(2, 9))],
    ['text that means nothing', (peer) => peer.socket.send('<html>')],
    ['an avatar that enters twice', (peer) => peer.send(update(1, { enter: [at('a', 1), at('a', 2)] }))],
  ])('the connection ends on %s', async (_, misbehave) => {
    const { log, until, peer } = await joined();
    misbehave(peer);
    await until('close 1002');
    expect(log).toEqual(['error bad_reply', 'close 1002']);
    expect(await peer.closed).toBe(1000);
  });
});
