import { ByteWriter, Section, writeNeighbor } from '@kiwano/protocol';
import { expect, test } from 'vitest';
import { IdTable, NONE } from './id-table.ts';
import { NO_STATE, Union } from './union.ts';
import { Viewer } from './viewer.ts';

function tell(viewer, section, count, write) {
  const out = new ByteWriter();
  out.varint(section);
  out.varint(count);
  for (let index = 0; index < count; index++) write(out, index);
  viewer.read(out.view(), 0);
}

const enter = (viewer, count, at) =>
  tell(viewer, Section.enter, count, (out, index) =>
    writeNeighbor(out, { id: `a${index}`, ...at(index), z: Number.NaN, heading: Number.NaN, state: NO_STATE }),
  );

const positions = (union, viewer) => viewer.slots.map((slot) => [...union.position.subarray(2 * slot, 2 * slot + 2)]);

test('positions beyond 32 bits survive moves, leaves and a change of source', () => {
  const union = new Union();
  const viewers = [new Viewer(1, union), new Viewer(2, union)];
  for (const viewer of viewers) {
    enter(viewer, 3, (index) => ({ x: [5, 2 ** 31 - 1, 1e10][index], y: 0 - index }));
    tell(viewer, Section.move, 3, (out) => {
      out.varint(0);
      out.signed(1);
      out.signed(-9e9);
    });
    tell(viewer, Section.leave, 1, (out) => out.varint(0));
  }
  const expected = [
    [2 ** 31, -9e9 - 1],
    [1e10 + 1, -9e9 - 2],
  ];
  expect(positions(union, viewers[0])).toEqual(expected);
  viewers[0].clear();
  union.position.fill(0);
  viewers[1].offer(false);
  expect(positions(union, viewers[1])).toEqual(expected);
});

test('views that outgrow their blocks keep their entries', () => {
  const union = new Union();
  for (const viewer of [1, 2, 3].map((number) => new Viewer(number, union))) {
    const count = 200 * viewer.number;
    enter(viewer, count, (index) => ({ x: index, y: viewer.number }));
    expect(viewer.slots.map((slot) => union.ids.textOf(slot))).toEqual(
      Array.from({ length: count }, (_, i) => `a${i}`),
    );
  }
});

test('the id table agrees with a map while ids come and go', () => {
  const table = new IdTable();
  const slots = new Map();
  for (let step = 0, random = 1; step < 20_000; step++) {
    random = (random * 48_271) % 2_147_483_647;
    const id = `${'é'.repeat(random % 20)}${random % 1000}`;
    const bytes = Buffer.from(id);
    const slot = table.find(bytes, 0, bytes.length);
    expect(slot).toBe(slots.get(id) ?? NONE);
    if (slot === NONE) slots.set(id, table.add(bytes, 0, bytes.length));
    else {
      expect(table.textOf(slot)).toBe(id);
      table.remove(slot);
      slots.delete(id);
    }
  }
});
