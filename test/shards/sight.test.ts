import { ByteWriter, ServerDecoder, ServerRecord } from '@kiwano/protocol';
import { FrameKind, PackedReader } from '@kiwano/rpc/messages';
import { describe, expect, test } from 'vitest';
import { SIGHT } from '../../packages/features/src/sight/index.ts';
import { inStrips } from './staging.ts';

/** A zigzag, in which "a" is one link from "b" and "c", and two from "d" and "e". Positions are in steps. */
const ZIGZAG = [...'abcde'].map((id, i) => ({ id, x: 100 * i, y: i % 2 ? 500 : 0 }));
const FENCE = [
  { id: 'south', x: 200, y: -150 },
  { id: 'north', x: 200, y: 650 },
];

describe.each([
  ['on one shard', (count) => [count]],
  ['across a border', (count) => [1, count - 1]],
])('%s', (_, loadsOf) => {
  /** Also returns the updates that the first of the cast gets. */
  function stage(cast, settings, features = []) {
    const decoder = new ServerDecoder();
    const updates = [];
    const onBatch = ({ frames }) => {
      for (const frame = new PackedReader(frames); frame.next(); ) {
        if (frame.session !== 0 || frame.kind !== FrameKind.update) continue;
        const record = new ByteWriter();
        record.byte(ServerRecord.update);
        record.sized(Uint8Array.of(0, ...frame.payload()));
        const [{ type, time, ...update }] = decoder.decode(record.view());
        updates.push(update);
      }
    };
    const lockstep = inStrips(cast, loadsOf(cast.length), { pinned: true, settings, features, onBatch });
    lockstep.tick(30);
    return { lockstep, updates, settling: updates.splice(0) };
  }
  const PAIR = [
    { id: 'a', x: 0, y: 0 },
    { id: 'b', x: 300, y: 400 },
  ];

  test('one at exactly the range is seen, and goes at once a step beyond it', () => {
    const { lockstep, updates } = stage(PAIR, { range: 5 });
    expect(lockstep.neighborsOf(0)).toEqual(['b']);
    lockstep.move(1, 301, 400);
    lockstep.tick();
    expect(updates.splice(0)).toEqual([{ leave: ['b'] }]);
    lockstep.move(1, 299, 400);
    lockstep.tick();
    expect(updates).toEqual([{ enter: [{ id: 'b', x: 2.99, y: 4, state: null }] }]);
  });

  test('no position beyond the range is relayed between ticks', () => {
    const { lockstep, updates } = stage(PAIR, { range: 5, hopHz: [30] });
    lockstep.move(1, 290, 400);
    lockstep.beat(33);
    lockstep.move(1, 310, 400);
    lockstep.beat(67);
    lockstep.tick();
    expect(updates).toEqual([{ move: [{ id: 'b', x: 2.9, y: 4 }] }, { leave: ['b'] }]);
  });

  test('one who is pinned beyond the range moves between ticks too', () => {
    const cast = [{ ...PAIR[0], pinned: ['b'] }, PAIR[1], { id: 'c', x: 350, y: 400 }];
    const { lockstep, updates } = stage(cast, { range: 1, hopHz: [30] }, [SIGHT]);
    lockstep.move(1, 290, 400);
    lockstep.beat(33);
    expect(updates).toEqual([{ move: [{ id: 'b', x: 2.9, y: 4 }] }]);
  });

  test('a move that passes all that its owner sees waits for the tick, but not for a slow hop', () => {
    const cast = [{ ...PAIR[0], pinned: ['b'] }, PAIR[1]];
    const { lockstep, updates } = stage(cast, { range: 1, hopHz: [1] }, [SIGHT]);
    for (const x of [290, 280, 270]) {
      lockstep.move(1, x, 400);
      lockstep.beat(33);
      lockstep.tick();
    }
    expect(updates.map(({ move }) => move[0].x)).toEqual([2.9, 2.8, 2.7]);
  });

  test.each([[undefined], [[10]]])('a grid hides where in its cell an avatar is (rates: %s)', (hopHz) => {
    const { lockstep, updates, settling } = stage(PAIR, { positionGrid: 2.5, hopHz });
    expect(settling.flatMap(({ enter = [] }) => enter)).toEqual([{ id: 'b', x: 2.5, y: 5, state: null }]);
    lockstep.move(1, 374, 376);
    lockstep.tick();
    expect(updates).toEqual([]);
    lockstep.move(1, 376, 376);
    lockstep.tick();
    expect(updates).toEqual([{ move: [{ id: 'b', x: 5, y: 5 }] }]);
  });

  test('each hop has its rate, and the last position always arrives', () => {
    const { lockstep, updates, settling } = stage([...ZIGZAG, ...FENCE], { hopHz: [30, 1] });
    const hops = Object.fromEntries(settling.flatMap(({ hop = [] }) => hop.map(({ id, hop }) => [id, hop])));
    expect(hops).toMatchObject({ b: 1, d: 2 });
    for (let beat = 1; beat <= 90; beat++) {
      for (const index of [1, 3]) lockstep.move(index, ZIGZAG[index].x, 500 + (beat % 7) + 1);
      if (beat % 3 === 0) lockstep.tick();
      else lockstep.beat(33 * (beat % 3));
    }
    const movesOf = (id) => updates.flatMap(({ move = [] }) => move.filter((entry) => entry.id === id));
    expect([movesOf('b').length, movesOf('d').length]).toEqual([90, 3]);
    lockstep.move(3, 300, 499);
    lockstep.tick(30);
    expect(movesOf('d').at(-1)).toEqual({ id: 'd', x: 3, y: 4.99 });
  });
});
