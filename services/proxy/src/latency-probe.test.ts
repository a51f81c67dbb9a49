import { replyRecord, toSteps } from '@kiwano/protocol';
import { expect, test } from 'vitest';
import { LatencyProbe } from './latency-probe.ts';

/** A probe that has just seen `ada` move. `far` is on another proxy. */
function stage(positionGrid?: number, geometry = 'plane') {
  const movers = Object.fromEntries(['ada', 'bo'].map((id) => [id, { session: { id, x: 0, y: 0 } }]));
  const timedMs = [];
  let nowMs = 0;
  const probe = new LatencyProbe({
    find: (id) => movers[id],
    positionGrid,
    nowMs: () => nowMs,
    observe: (seconds) => timedMs.push(Math.round(seconds * 1000)),
  });
  probe.read(replyRecord({ type: 'welcome', world: { geometry } }));
  const move = (atMs, x, id = 'ada') => {
    nowMs = atMs;
    movers[id].session.x = toSteps(x);
    movers[id].onMove?.();
  };
  const update = (atMs, fields) => {
    nowMs = atMs;
    probe.see({ type: 'update', time: 0, ...fields });
  };
  const see = (atMs, x, id = 'ada') => update(atMs, { move: [{ id, x, y: 0 }] });
  see(0, 0, 'far');
  see(0, 0);
  return { probe, movers, timedMs, move, update, see };
}

test('a move is timed until the view has it, and one that was skipped until the view has a later one', () => {
  const { timedMs, move, see } = stage();
  move(10, 1);
  move(60, 2);
  move(95, 3);
  see(100, 2);
  expect(timedMs).toEqual([90, 40]);
  see(200, 3);
  expect(timedMs).toEqual([90, 40, 105]);
});

test('a slow move is waited for past the end of the turn, and then another neighbor is followed', () => {
  const { timedMs, move, see } = stage();
  move(4000, 1);
  see(6000, 5, 'bo');
  see(9000, 1);
  expect(timedMs).toEqual([5000]);
  see(15_000, 6, 'bo');
  move(15_010, 7, 'bo');
  see(15_100, 7, 'bo');
  expect(timedMs).toEqual([5000, 90]);
});

test.for([{ leave: ['ada'] }, { reset: true }])('time out of view is not latency: %o', (fields) => {
  const { timedMs, move, update, see } = stage();
  move(10, 1);
  update(100, fields);
  move(3000, 2);
  see(3100, 2);
  expect(timedMs).toEqual([]);
});

test('on a position grid, only a move that others can see is timed', () => {
  const { timedMs, move, see } = stage(10);
  move(10, 4);
  move(2000, 6);
  see(2050, 10);
  expect(timedMs).toEqual([50]);
});

test('a probe that stops leaves no hook behind', () => {
  const { probe, movers } = stage();
  expect(movers.ada.onMove).toBeDefined();
  probe.stop();
  expect(movers.ada.onMove).toBeUndefined();
});

test('on the sphere a move is known by its cell, whose size is in meters', () => {
  const { timedMs, move, update } = stage(100, 'sphere');
  move(10, 410);
  update(150, { move: [{ id: 'ada', lat: 0, lng: 0.0045 }] });
  expect(timedMs).toEqual([140]);
});
