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
  const poll = (reportedAt) => ledger.update([report('a', 0, { reportedAt }), report('b', 2)]);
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
