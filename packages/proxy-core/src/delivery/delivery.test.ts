import { Section, ServerDecoder } from '@kiwano/protocol';
import { expect, test } from 'vitest';
import { Delivery } from './delivery.ts';

const LIMIT = 1000;

/** A client that reads nothing. */
function stuck() {
  const outlet = { queuedBytes: 0, unixMs: 0, close() {}, write: (records) => (outlet.queuedBytes += records.length) };
  const delivery = new Delivery(outlet, LIMIT);
  const update = (sections, bytes) => delivery.update(new Uint8Array(bytes).fill(sections), 0, bytes, 0, 7);
  return { outlet, delivery, update };
}

test('a view larger than the queue does not count against it, and all that follows does', () => {
  const { outlet, delivery, update } = stuck();
  update(Section.reset, 5 * LIMIT);
  update(Section.move, 100);
  expect(delivery.stalledSinceMs).toBeUndefined();
  for (let tick = 0; tick < 100; tick++) {
    delivery.enqueue(new Uint8Array(100), 7);
    update(Section.move, 100);
  }
  expect(delivery.stalledSinceMs).toBe(7);
  expect(outlet.queuedBytes).toBeLessThan(6.5 * LIMIT);
});

test('resets cannot pile up past the limit', () => {
  const { outlet, update } = stuck();
  for (let tick = 0; tick < 100; tick++) update(Section.reset, 5 * LIMIT);
  expect(outlet.queuedBytes).toBeLessThan(11 * LIMIT);
});

test('a held update shares one write with the next, and both keep their times', () => {
  const decoder = new ServerDecoder();
  const writes = [];
  const outlet = { queuedBytes: 0, unixMs: 0, close() {}, write: (records) => writes.push(decoder.decode(records)) };
  const delivery = new Delivery(outlet, 1024);
  const update = (sections, unixMs, hold) => delivery.update(Uint8Array.of(sections), 0, 1, unixMs, 0, hold);
  update(Section.reset, 100, true);
  update(0, 200, true);
  update(0, 300, false);
  expect(writes.map((messages) => messages.map(({ time }) => time))).toEqual([[100], [200, 300]]);
});

test('a stall before the first view starts a new generation too', () => {
  const { outlet, delivery, update } = stuck();
  const before = delivery.generation;
  outlet.queuedBytes = 2 * LIMIT;
  delivery.enqueue(new Uint8Array(1), 7);
  outlet.queuedBytes = 0;
  delivery.stalledSinceMs = undefined;
  update(Section.reset, 10);
  expect(delivery.generation).toBeGreaterThan(before);
});
