import { describe, expect, test } from 'vitest';
import { connect } from './index.ts';
import { FIRST_VIEW, logEvents, serve, WELCOME } from './testing/scripted-server.ts';

const ADA = { id: 'ada', x: 1, y: 1, state: null };
const CAVE = { space: 'cave', x: 50, y: 50 };
const next = (me, event) => new Promise((resolve) => me.on(event, resolve));
const ack = (peer, { ref }) => peer.send({ type: 'ack', ref });

describe.each(['binary', 'json'])('in %s', (codec) => {
  /** `sent` gives what the latest connection has had since its join. */
  async function start(script = {}, options = {}) {
    const join = (peer) => peer.send(WELCOME, { ...FIRST_VIEW, enter: [ADA] });
    const { socketUrl, peers } = await serve({ join, send: ack, ...script });
    const me = await connect(socketUrl, { x: 0, y: 0, codec, ...options });
    await next(me, 'update');
    const log = logEvents(me);
    me.on('space', ({ space, previous }) => log.push(`space ${previous} ${space}`));
    const sent = async () => {
      await me.send('last');
      return peers.at(-1).received.slice(1, -1);
    };
    return { me, log, peers, sent };
  }

  test('a travel empties the view, tells of the space, and drops the moves made meanwhile', async () => {
    const stale = { type: 'update', time: 1, move: [{ id: 'ada', x: 2, y: 2 }] };
    const { me, log, sent } = await start({
      travel: (peer, { ref }) => peer.send({ type: 'ack', ref }, stale, { ...FIRST_VIEW, time: 2, enter: [ADA] }),
    });
    me.move({ x: 1, y: 0 });
    const traveling = me.travel(CAVE);
    me.move({ x: 2, y: 0 });
    expect(me.space).toBe('default');
    await traveling;
    expect([me.space, me.position]).toEqual(['cave', { x: 50, y: 50 }]);
    me.move({ x: 51, y: 50 });
    expect(await sent()).toMatchObject([{ x: 1 }, { type: 'travel', ...CAVE }, { x: 51 }]);
    expect(log).toEqual(['leave ada', 'space default cave', 'enter ada', 'update 2']);
  });

  test('after a refused travel, the teleport and the move that waited go out', async () => {
    const { me, log, sent } = await start({
      travel: (peer, { ref }) =>
        peer.send({ type: 'teleport', x: 9, y: 9 }, { type: 'error', ref, code: 'space_full', message: '' }),
    });
    me.on('teleport', () => me.move({ x: 10, y: 9 }));
    await expect(me.travel(CAVE)).rejects.toMatchObject({ code: 'space_full' });
    await expect(me.travel({ x: 0, y: 0 })).rejects.toMatchObject({ code: 'bad_argument' });
    expect(await sent()).toMatchObject([{ type: 'travel' }, { type: 'move', x: 9 }, { type: 'move', x: 10 }]);
    expect([me.space, log]).toEqual(['default', []]);
  });

  test('the confirmation of a teleport repeats the height and heading of a move that has crossed it', async () => {
    const { me, peers, sent } = await start();
    me.move({ x: 1, y: 0, z: 2, heading: 0.5 });
    peers[0].send({ type: 'teleport', x: 9, y: 9, z: 7 });
    await next(me, 'teleport');
    expect((await sent()).at(-1)).toMatchObject({ type: 'move', x: 9, y: 9, z: 7, heading: 0.5 });
  });

  test('density is asked for again in the new space', async () => {
    const travel = (peer, { ref }) => peer.send({ type: 'ack', ref }, FIRST_VIEW);
    const { me, sent } = await start({ travel, density: ack });
    me.watchDensity({ minX: 0, minY: 0, maxX: 1, maxY: 1 });
    await me.travel(CAVE);
    expect((await sent()).map(({ type }) => type)).toEqual(['density', 'travel', 'density']);
  });

  test('a join after a lapse asks for the present space, and then for the first', async () => {
    const { me, log, peers } = await start(
      {
        join: (peer, { space }) =>
          space === 'jail'
            ? peer.send({ type: 'error', code: 'forbidden', message: '' })
            : peer.send({ ...WELCOME, space }, FIRST_VIEW),
      },
      { space: 'lobby' },
    );
    peers[0].send({ type: 'teleport', space: 'jail', x: 7, y: 7 }, { type: 'self', trusted: 'convict' });
    await next(me, 'self');
    peers[0].socket.close(4001);
    await next(me, 'reconnect');
    expect(peers.slice(1).map(({ received }) => received[0])).toMatchObject([
      { space: 'jail', x: 7 },
      { space: 'lobby', x: 0 },
    ]);
    expect([me.position, me.trusted]).toEqual([{ x: 0, y: 0 }, null]);
    expect(log.filter((line) => line.startsWith('space'))).toEqual(['space lobby jail', 'space jail lobby']);
  });
});
