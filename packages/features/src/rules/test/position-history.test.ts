import { expect, test } from 'vitest';
import { AvatarTable, Change } from '../../../../shard-core/src/index.ts';
import { Spaces } from '../../../../shard-core/src/spaces/space.ts';
import { PositionHistory } from '../shard/position-history.ts';

function setUp(geometry = 'plane') {
  const table = new AvatarTable(new Spaces({ k: 3 }));
  const history = new PositionHistory(table, { geometry, tickHz: 10 });
  const put = (id, x, y = 0) =>
    table.put({ id, x, y, z: Number.NaN, heading: Number.NaN, state: new Uint8Array(0), jumps: 0 });
  const move = ({ slot }, x, y = 0) => table.move(slot, { x, y }, 0);
  const tick = (nowMs) => {
    history.record(nowMs);
    table.markShown();
    table.freeRemovedSlots();
  };
  return { table, history, put, move, tick };
}

test('positions lie between ticks, go back one second, and survive a sort of the table', () => {
  const { table, history, put, move, tick } = setUp();
  const crowd = Array.from({ length: 50 }, (_, i) => put(`a${i}`, (i * 7919) % 1000, i));
  const start = crowd.map(({ x }) => x);
  for (let step = 0; step <= 30; step++) {
    for (const [i, avatar] of crowd.entries()) move(avatar, start[i] + 10 * step, i);
    if (step === 24) table.remove(crowd.pop());
    if (step === 26) history.renumber(table.sort());
    tick(100 * step);
  }
  expect(crowd.some(({ slot }, i) => slot !== i)).toBe(true);
  for (const [i, avatar] of crowd.entries()) {
    expect(history.positionAt(avatar, 2250)).toEqual({ x: start[i] + 225, y: i });
    expect(history.positionAt(avatar, 0).x).toBe(start[i] + 200);
    expect(history.positionAt(avatar, 3050).x).toBe(start[i] + 300);
  }
});

test("a newcomer does not inherit the past of its slot's last owner", () => {
  const { table, history, put, tick } = setUp();
  const old = put('old', 1);
  tick(0);
  table.remove(old);
  tick(100);
  const fresh = put('fresh', 500);
  tick(200);
  expect([fresh.slot, history.positionAt(fresh, 0).x]).toEqual([old.slot, 500]);
});

test("nobody is ever half way through a jump, or round the far side of the sphere's seam", () => {
  const { table, history, put, move, tick } = setUp('sphere');
  const [jumper, sailor] = [put('jumper', 0), put('sailor', 1799e6)];
  tick(0);
  move(jumper, 1000);
  table.mark(jumper.slot, Change.jumpMark);
  move(sailor, -1799e6);
  tick(100);
  expect([jumper, sailor].map((avatar) => history.positionAt(avatar, 50).x)).toEqual([0, 1799e6]);
});

test('a position counts from the time at which its owner was there, and not from its tick', () => {
  const { table, history, put, move, tick } = setUp();
  const runner = put('runner', 0);
  // It runs a step a millisecond, and each move takes a different time to arrive.
  for (const [step, ageMs] of [0, 120, 40, 132, 60, 100].entries()) {
    const nowMs = 1000 + 100 * step;
    move(runner, nowMs - ageMs);
    [table.nowStamp, table.stamp[runner.slot]] = [nowMs / 4, (nowMs - ageMs) / 4];
    if (step !== 1) tick(nowMs);
  }
  for (const atMs of [1010, 1165, 1250, 1399]) expect(history.positionAt(runner, atMs).x).toBe(atMs);
});
