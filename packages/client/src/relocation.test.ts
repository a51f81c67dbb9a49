import { describe, expect, test } from 'vitest';
import { connect } from './connect.ts';
import { FIRST_VIEW, logEvents, serve, WELCOME } from './testing/scripted-server.ts';

const ADA = { id: 'ada', x: 1, y: 2, state: null };
const VIEW = { ...FIRST_VIEW, enter: [ADA] };
const step = (name, more = {}) => ({ type: 'relocate', step: name, ...more });
const ack = (peer, { ref }) => peer.send({ type: 'ack', ref });

describe.each(['binary', 'json'])('in %s', (codec) => {
  /** The old proxy is the allocator too. It names itself, and later whatever `world.named` is. */
  async function start() {
    const next = await serve({ join: (peer) => peer.send(step('ready', { proxy: 'next' })), send: ack });
    const world = { asked: [], named: '' };
    const old = await serve({
      join: (peer) => peer.send(WELCOME, VIEW),
      send: ack,
      http(request, response) {
        world.asked.push(request.url);
        response.end(JSON.stringify({ url: world.named || old.socketUrl }));
      },
    });
    const me = await connect(old.url, { x: 0, y: 0, space: 'a&b', codec });
    await expect.poll(() => me.neighbors.size).toBe(1);
    const [peer] = old.peers;
    const heard = (message) => expect.poll(() => peer.received.at(-1)).toEqual(message);
    return { me, old, next, peer, world, heard, log: logEvents(me) };
  }

  /** Up to the switch, with a move and a message that wait. */
  async function paused() {
    const started = await start();
    const { me, next, peer, world, heard } = started;
    world.named = next.socketUrl;
    peer.send(step('open'));
    await heard(step('ready', { proxy: 'next' }));
    peer.send(step('pause'));
    await heard(step('pause'));
    const data = { text: 'hi' };
    me.move({ x: 5, y: 6 });
    const sent = me.send(data);
    data.text = 'changed';
    peer.send(step('switch'));
    const [standby] = next.peers;
    await expect.poll(() => standby.received.slice(1)).toEqual([step('switch')]);
    const kept = [
      { type: 'move', x: 5, y: 6 },
      { type: 'send', data: { text: 'hi' }, ref: 1 },
    ];
    return { ...started, standby, sent, kept };
  }

  test('it tells the allocator where it is, and opens nothing if that names the same proxy', async () => {
    const { me, old, peer, world, heard, log } = await start();
    me.move({ x: 3, y: -4.5 });
    peer.send(step('open'));
    await heard(step('stay'));
    expect(world.asked).toEqual(['/v1/connect?space=a%26b&x=0&y=0', '/v1/connect?x=3&y=-4.5']);
    expect([old.peers.length, log]).toEqual([1, []]);
  });

  test('it asks for another proxy than one that drains, and stays if that fails', async () => {
    const { old, peer, world, heard, log } = await start();
    world.named = 'nonsense';
    peer.send(step('open', { draining: true }));
    await heard(step('stay'));
    expect(world.asked[1]).toBe(`/v1/connect?x=0&y=0&avoid=${encodeURIComponent(`${old.socketUrl}/`)}`);
    expect(log).toEqual([]);
  });

  test.each([false, true])('what waited goes to the new proxy (old one closes first: %s)', async (closesFirst) => {
    const { me, peer, standby, sent, kept, log } = await paused();
    if (closesFirst) {
      peer.socket.close(4003);
      await peer.closed;
    }
    standby.send({ ...WELCOME, resumed: true }, VIEW);
    await sent;
    expect(standby.received[0]).toMatchObject({ type: 'join', id: 'me', resume: 'r', standby: true });
    expect(standby.received.slice(2)).toEqual(kept);
    expect([await peer.closed, me.connected, log]).toEqual([closesFirst ? 4003 : 4000, true, ['update 0']]);
  });

  test.each([
    ['breaks', ({ standby }) => standby.socket.terminate()],
    ['refuses', ({ standby }) => standby.socket.close(4502)],
    ['is given up by the old proxy', ({ peer }) => peer.send(step('stay'))],
  ])('what waited goes to the old proxy if the new connection %s', async (_, fail) => {
    const scene = await paused();
    const { peer, standby, sent, kept, log } = scene;
    fail(scene);
    await Promise.all([sent, standby.closed]);
    expect(peer.received.slice(-3)).toEqual([step('stay'), ...kept]);
    expect(log).toEqual([]);
  });

  test('if both connections end, it resumes as after any drop', async () => {
    const { old, peer, standby, sent, world, log } = await paused();
    world.named = '';
    peer.socket.close(4003);
    await peer.closed;
    standby.socket.terminate();
    await expect(sent).rejects.toMatchObject({ code: 'closed' });
    await expect.poll(() => log.slice(0, 2)).toEqual(['drop 4003', 'reconnect false']);
    expect(old.peers[1].received[0]).toMatchObject({ type: 'join', resume: 'r', x: 5, y: 6 });
  });
});
