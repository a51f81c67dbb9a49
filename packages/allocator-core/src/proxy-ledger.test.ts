import { expect, test } from 'vitest';
import { ProxyLedger } from './proxy-ledger.ts';

const report = (id, connections, more) => ({ id, url: id, connections, accepting: true, reportedAt: 1, ...more });
const take = (ledger, count) => Array.from({ length: count }, () => ledger.allocate()?.id).join('');

test('a rush fills the emptiest proxy, then spreads evenly', () => {
  const ledger = new ProxyLedger();
  ledger.update([report('a', 3), report('b', 0), report('c', 0, { accepting: false })]);
  expect(take(ledger, 7)).toBe('bbbabab');
});

test('clients handed out count until a report can have seen them', () => {
  const ledger = new ProxyLedger();
  const poll = (reportedAt) => ledger.update([report('a', 1, { reportedAt }), report('b', 3)]);
  poll(1);
  expect(take(ledger, 3)).toBe('aaa');
  poll(2);
  poll(2);
  expect(take(ledger, 1)).toBe('b');
  poll(3);
  expect(take(ledger, 5)).toBe('aaaab');
});

test('there is no choice when no proxy accepts', () => {
  const ledger = new ProxyLedger();
  ledger.update([report('a', 0, { accepting: false })]);
  expect(ledger.allocate()).toBeUndefined();
});

test('a proxy at which no client arrives gets one join in eight, until one does', () => {
  const ledger = new ProxyLedger();
  const poll = (reportedAt, connections) => ledger.update([report('a', 50), report('b', connections, { reportedAt })]);
  for (const reportedAt of [1, 2, 3]) poll(reportedAt, 0);
  expect(take(ledger, 2)).toBe('bb');
  for (const reportedAt of [4, 5]) poll(reportedAt, 0);
  expect(take(ledger, 14)).toBe('aaaaabaaaaaaab');
  poll(6, 1);
  expect(take(ledger, 3)).toBe('bbb');
});

test('a proxy that a client could not open is named only if no other has room', () => {
  const ledger = new ProxyLedger();
  const choices = [true, false].map((accepting) => {
    ledger.update([report('a', 50, { accepting }), report('b', 0)]);
    return ledger.allocate((url) => url === 'b').id;
  });
  expect(choices).toEqual(['a', 'b']);
});
