import fc from 'fast-check';
import { expect, test } from 'vitest';
import { MailOrder } from './mail-order.ts';

const PATIENCE_MS = 2000;

function post() {
  const delivered = [];
  const order = new MailOrder(({ number }) => delivered.push(number));
  const accept = (number, previous, { nowMs = 0, from = 'ada', connection = 1 } = {}) =>
    order.accept({ from, connection, number, previous, data: new Uint8Array(0), sessions: [] }, nowMs);
  return { delivered, accept, expire: (nowMs) => order.expire(nowMs, PATIENCE_MS) };
}

test('messages come out once and in order, however they are shuffled and repeated', () => {
  const numbers = [3, 4, 9, 10, 11, 20, 21, 40];
  const arrivals = [...numbers.keys(), ...numbers.keys()];
  const property = fc.property(fc.shuffledSubarray(arrivals, { minLength: arrivals.length }), (shuffled) => {
    const { delivered, accept } = post();
    for (const index of shuffled) accept(numbers[index], numbers[index - 1] ?? 0);
    expect(delivered).toEqual(numbers);
  });
  fc.assert(property, { seed: 1 });
});

test('a gap holds up its own sender alone, until patience ends, and what was missing then stays out', () => {
  const { delivered, accept, expire } = post();
  accept(1, 0);
  accept(3, 2, { nowMs: 100 });
  accept(4, 3, { nowMs: 1500 });
  accept(70, 0, { from: 'bo' });
  expire(100 + PATIENCE_MS - 1);
  expect(delivered).toEqual([1, 70]);
  expire(100 + PATIENCE_MS);
  accept(2, 1);
  expect(delivered).toEqual([1, 70, 3, 4]);
});

test('a sender that starts afresh on a new host is not waited for', () => {
  const { delivered, accept } = post();
  accept(3, 2);
  accept(8, 0);
  expect(delivered).toEqual([3, 8]);
});

test('a new connection counts from the start, and silences the old one', () => {
  const { delivered, accept } = post();
  accept(50, 0);
  accept(52, 51);
  accept(1, 0, { connection: 2 });
  accept(53, 52);
  expect(delivered).toEqual([50, 52, 1]);
});

test('at most 512 messages wait behind a missing one', () => {
  const { delivered, accept } = post();
  for (let number = 2; number < 2 + 512; number++) accept(number, number - 1);
  expect(delivered).toEqual([]);
  accept(514, 513);
  expect(delivered).toEqual(Array.from({ length: 513 }, (_, i) => i + 2));
});

test('a sender is forgotten after half a minute of silence', () => {
  const { delivered, accept, expire } = post();
  accept(5, 0, { connection: 9 });
  expire(29_999);
  accept(1, 0);
  expire(30_000);
  accept(2, 0);
  expect(delivered).toEqual([5, 2]);
});
