import { ByteReader, ByteWriter, Section, ServerDecoder, writeNeighbor } from '@kiwano/protocol';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { SYSTEM_CLOCK } from '../../../../runtime/src/process/system-clock.ts';
import { GatewayView } from './gateway-view.ts';
import { Outbox } from './outbox.ts';

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

/** A view that has been told of ada by shard `a`. Each call of the result is one tick, and gives what the gateway got. */
function viewWithAda(x = 0) {
  const decoder = new ServerDecoder();
  const updates = [];
  const outlet = { queuedBytes: 0, write: (records) => updates.push(...decoder.decode(records)) };
  const settings = { tickHz: 10, resumeGraceMs: 0, maxQueuedBytes: 1e6, maxStallMs: 1e6 };
  const view = new GatewayView({ settings, clock: SYSTEM_CLOCK }, outlet, new Outbox(outlet, 1e6, SYSTEM_CLOCK), 0);
  const tick = (shard, section, write) => {
    const out = new ByteWriter();
    out.varint(section);
    out.varint(1);
    write(out);
    view.takeUnion(shard, new ByteReader(out.view()), Date.now());
    vi.advanceTimersByTime(100);
    return updates.splice(0);
  };
  const ada = { id: 'ada', y: 0, z: Number.NaN, heading: Number.NaN, state: new Uint8Array(0) };
  const enter = (shard, at) => tick(shard, Section.enter, (out) => writeNeighbor(out, { ...ada, x: at }));
  const leave = (shard) => tick(shard, Section.leave, (out) => out.varint(0));
  const move = (shard, dx) =>
    tick(shard, Section.move, (out) => {
      for (const value of [0, dx, 0]) out.signed(value);
      // The time.
      out.byte(0);
    });
  expect(enter('a', x)).toMatchObject([{ enter: [{ id: 'ada' }] }]);
  return { view, updates, enter, leave, move };
}

test('an avatar is followed through one shard at a time, also beyond 32 bits', () => {
  const { enter, leave, move } = viewWithAda(1e10);
  expect([...enter('b', 1e10), ...move('b', 100)]).toEqual([]);
  expect(leave('a')).toMatchObject([{ move: [{ id: 'ada', x: 1e8 + 1 }] }]);
  expect(leave('b')).toMatchObject([{ leave: ['ada'] }]);
});

test('nobody leaves while a viewer is on its way to a shard that is late', () => {
  const { view, enter, leave, move } = viewWithAda();
  view.departed('viewer');
  expect(leave('a')).toEqual([]);
  view.arrived('viewer');
  expect(enter('b', 0)).toEqual([]);
  expect(move('b', 100)).toMatchObject([{ move: [{ id: 'ada', x: 1 }] }]);
});

test('those of a lost shard leave in the end, even if their viewer finds no other', () => {
  const { view, updates } = viewWithAda();
  view.departed('viewer');
  view.loseUnion('a');
  vi.advanceTimersByTime(2900);
  expect(updates).toEqual([]);
  vi.advanceTimersByTime(200);
  expect(updates).toMatchObject([{ leave: ['ada'] }]);
});

test.each(['is sent', 'is stopped'])('`sent` waits for what has been put off, until the update %s', async (end) => {
  const { view, enter } = viewWithAda();
  enter('b', 0);
  await vi.advanceTimersByTimeAsync(0);
  // The update now waits for the shard `b`.
  view.takeUnion('a', new ByteReader(Uint8Array.of(0)), Date.now());
  const order = [];
  view.afterUpdate(() => order.push('mail'));
  void view.sent().then(() => order.push('sent'));
  await vi.advanceTimersByTimeAsync(49);
  expect(order).toEqual([]);
  if (end === 'is stopped') view.stop();
  await vi.advanceTimersByTimeAsync(1);
  expect(order).toEqual(end === 'is sent' ? ['mail', 'sent'] : ['sent']);
});
