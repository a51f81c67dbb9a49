import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { connect } from './index.ts';
import { logEvents, serve, WELCOME, WORLD } from './testing/scripted-server.ts';

const at = (id, x) => ({ id, x, y: 0, state: null });
const view = (time, ...enter) => ({ type: 'update', time, reset: true, enter });
const RESUMED = { ...WELCOME, resumed: true };
const ack = (peer, { ref }) => peer.send({ type: 'ack', ref });

describe.each(['binary', 'json'])('in %s', (codec) => {
  /** The first join is welcomed to `world`, and each later one gets the next of `rejoins`. */
  async function joined(rejoins, { world = {}, script = {}, ...options } = {}) {
    const welcome = (peer) => peer.send({ ...WELCOME, world: { ...WORLD, ...world } }, view(1, at('a', 1), at('b', 2)));
    const turns = [welcome, ...rejoins];
    const { url, peers } = await serve({ join: (peer) => turns.shift()?.(peer), send: ack, ...script });
    const me = await connect(url, { x: 0, y: 0, codec, ...options });
    onTestFinished(() => me.leave());
    const log = logEvents(me);
    const until = (line) => vi.waitUntil(() => log.includes(line), { timeout: 15_000, interval: 5 });
    await until('update 1');
    log.length = 0;
    return { me, log, until, peers };
  }

  test('it resumes with a fresh token and the latest pose and state, and reports only differences', async () => {
    let tokens = 0;
    const rejoin = (peer) => peer.send(RESUMED, view(2, at('a', 1), at('c', 3)));
    const { me, log, until, peers } = await joined([rejoin], { z: 4, token: async () => `t${++tokens}` });
    const state = { hp: 1 };
    me.on('drop', () => {
      me.move({ x: 5, y: 6, heading: 1 });
      me.setState(state);
      state.hp = 2;
      log.push(`sees ${me.neighbors.size}, connected ${me.connected}`);
    });
    peers[0].socket.terminate();
    await until('update 2');
    expect(log).toEqual(['drop 1006', 'sees 2, connected false', 'reconnect true', 'leave b', 'enter c', 'update 2']);
    expect(peers[1].received).toEqual([
      {
        type: 'join',
        id: 'me',
        resume: 'r',
        times: true,
        differences: true,
        relocatable: true,
        token: 't2',
        x: 5,
        y: 6,
        z: 4,
        heading: 1,
        state: { hp: 1 },
      },
    ]);
    expect(me.bytesReceived).toBe(peers[0].bytesSent + peers[1].bytesSent);
  });

  test('what changes during the join follows it, and sends wait for the view, and are never repeated', async () => {
    const { me, peers } = await joined([], { script: { send: (peer) => peer.socket.close(4001) } });
    await expect(me.send('in doubt')).rejects.toMatchObject({ code: 'closed' });
    me.send('kept');
    await expect.poll(() => peers[1]?.received).toHaveLength(1);
    me.move({ x: 1, y: 1 });
    me.setState('late');
    peers[1].send(RESUMED);
    await expect.poll(() => peers[1].received.slice(1)).toMatchObject([{ x: 1 }, { state: 'late' }]);
    peers[1].send(view(2));
    await expect.poll(() => peers[1].received.slice(3)).toMatchObject([{ data: 'kept' }]);
  });

  test('it outlasts refusals and a failing token function, without removing the avatar', async () => {
    const full = (peer) => peer.send({ type: 'error', code: 'overloaded', message: 'full', retryAfterMs: 1 });
    const token = vi
      .fn(() => 't')
      .mockReturnValueOnce('t')
      .mockRejectedValueOnce(new Error('offline'));
    const { log, until, peers } = await joined([full, (peer) => peer.send(WELCOME)], { token });
    peers[0].socket.close(4001);
    await until('reconnect false');
    expect(log).toEqual(['drop 4001', 'reconnect false']);
    expect(await peers[1].closed).toBe(4000);
  });

  test('a final close stops it, also in answer to a resume', async () => {
    const { log, until, peers } = await joined([(peer) => peer.socket.close(4501)]);
    peers[0].socket.close(4001);
    await until('close 4501');
    expect(log).toEqual(['drop 4001', 'leave a', 'leave b', 'close 4501']);
  });

  test('a taken id is final, unless an attempt whose welcome was lost may hold it', async () => {
    const taken = (peer) => peer.socket.close(4504);
    const locked = await joined([(peer) => peer.socket.terminate(), taken, (peer) => peer.send(WELCOME, view(2))]);
    const displaced = await joined([taken]);
    for (const { peers } of [locked, displaced]) peers[0].socket.terminate();
    await Promise.all([locked.until('reconnect false'), displaced.until('close 4504')]);
    expect([locked.peers.length, displaced.peers.length]).toEqual([4, 2]);
  });

  test('it gives up after reconnectTimeoutMs', async () => {
    const { log, until, peers } = await joined([], { reconnectTimeoutMs: 200 });
    peers[0].socket.close(4001);
    await until('close 4001');
    expect(log).toEqual(['drop 4001', 'error timeout', 'leave a', 'leave b', 'close 4001']);
  });

  test('leaving ends a reconnect', async () => {
    const { me, log, until, peers } = await joined([]);
    me.on('drop', () => me.leave());
    peers[0].socket.terminate();
    await until('close 1000');
    expect(log).toEqual(['drop 1006', 'leave a', 'leave b', 'close 1000']);
    expect(peers).toHaveLength(1);
  });

  test('a quiet link is kept while pings are answered, and given up when they are not', async () => {
    let answers = 3;
    const script = { ping: (peer, ping) => answers-- > 0 && ack(peer, ping) };
    const { log, until, peers } = await joined([(peer) => peer.send(RESUMED)], {
      script,
      world: { pingIntervalMs: 500 },
    });
    await until('reconnect true');
    expect(log).toEqual(['drop 1006', 'reconnect true']);
    expect(peers[0].received.filter(({ type }) => type === 'ping')).toHaveLength(4);
    expect(await peers[0].closed).toBe(4000);
  });

  test('a state that was over the rate is followed by the latest', async () => {
    const { me, until, peers } = await joined([]);
    me.setState(1);
    me.on('error', () => [2, 3].map((state) => me.setState(state)));
    peers[0].send({ type: 'error', code: 'rate_limited', message: 'slow down', retryAfterMs: 20 });
    await until('error rate_limited');
    await expect.poll(() => peers[0].received.slice(1).map(({ state }) => state)).toEqual([1, 3]);
  });

  test("sizes are held against the world's limits", async () => {
    const { me } = await joined([], { world: { maxStateBytes: 4000, maxDataBytes: 10 } });
    me.setState('x'.repeat(3000));
    expect(() => me.send('x'.repeat(10))).toThrow('over the limit of 10');
  });
});

test('a token function that fails at the start is named as the cause', async () => {
  const token = () => Promise.reject(new Error('not logged in'));
  await expect(connect((await serve()).url, { x: 0, y: 0, token })).rejects.toMatchObject({
    code: 'token_failed',
    message: 'the token function failed: not logged in',
  });
});

test('a send whose answer went missing at a reset is rejected', async () => {
  const { url, peers } = await serve({ send: (peer) => peer.send(view(2)) });
  const me = await connect(url, { x: 0, y: 0 });
  const sent = me.send('hello');
  peers[0].send(view(1));
  await expect(sent).rejects.toMatchObject({ code: 'timeout' });
});
