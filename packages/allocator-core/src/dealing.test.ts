import { placeKey } from '@kiwano/geometry';
import { expect, test } from 'vitest';
import { seededRandom } from '../../loadgen/src/models/seeded-random.ts';
import { ProxyLedger } from './proxy-ledger.ts';

/** Proxies that report where their clients are after every 200 arrivals. */
class Dealer {
  readonly clients = new Map();
  readonly #ledger = new ProxyLedger();
  #reports = 0;

  constructor(proxies) {
    for (let index = 0; index < proxies; index++) this.clients.set(`proxy${index}`, []);
  }

  deal(count, draw) {
    for (let dealt = 0; dealt < count; dealt++) {
      if (dealt % 200 === 0) this.#report();
      const client = draw();
      this.clients.get(this.#ledger.allocate(undefined, client.key).id).push(client);
    }
    return this;
  }

  get loads() {
    return Array.from(this.clients.values(), ({ length }) => length);
  }

  /** Of each group, the share that is not on the `most` proxies which have most of it. */
  scattered(most) {
    const groups = new Map();
    for (const [proxy, clients] of this.clients)
      for (const { group } of clients) {
        const counts = groups.get(group) ?? new Map();
        groups.set(group, counts.set(proxy, (counts.get(proxy) ?? 0) + 1));
      }
    const rest = [...groups.values()].flatMap((counts) => [...counts.values()].sort((a, b) => b - a).slice(most));
    return rest.reduce((a, b) => a + b, 0) / this.loads.reduce((a, b) => a + b);
  }

  #report() {
    const reportedAt = ++this.#reports;
    const reports = Array.from(this.clients, ([id, clients]) => {
      const keys = clients.map(({ key }) => key).sort();
      const places = keys.length
        ? Array.from({ length: 16 }, (_, at) => keys[Math.floor(((at + 0.5) * keys.length) / 16)])
        : [];
      return { id, url: id, connections: clients.length, accepting: true, places, reportedAt };
    });
    // The second poll has nobody on their way.
    for (const _ of [1, 2]) this.#ledger.update(reports.map((report) => ({ ...report, reportedAt: ++this.#reports })));
  }
}

/** In a square of 1,000 units, grouped into 25 zones. */
function onGround(random) {
  const [x, y] = [random() * 100_000, random() * 100_000];
  return { key: placeKey('default', { x, y }), group: `${Math.floor(x / 20_000)} ${Math.floor(y / 20_000)}` };
}

test('the players of a zone go to a few of many proxies, and the load stays even', () => {
  const random = seededRandom(1);
  const dealer = new Dealer(25).deal(20_000, () => onGround(random));
  // Dealt by load alone, 80% would be scattered.
  expect(dealer.scattered(5)).toBeLessThan(0.05);
  expect(Math.max(...dealer.loads)).toBeLessThanOrEqual(1.1 * 800 + 1);
  expect(Math.min(...dealer.loads)).toBeGreaterThan(0.75 * 800);
});

test('the players of a small space mostly share a proxy', () => {
  const random = seededRandom(2);
  const inRoom = (group = `room ${Math.floor(random() * 500)}`) => ({ key: placeKey(group, { x: 0, y: 0 }), group });
  expect(new Dealer(10).deal(5000, () => inRoom()).scattered(1)).toBeLessThan(0.15);
});

test.each([
  ['on one spot', placeKey('default', { x: 5, y: 5 })],
  ['in one space, at no given place', placeKey('hall')],
])('a crowd %s is spread over all proxies', (_, key) => {
  const { loads } = new Dealer(20).deal(4000, () => ({ key }));
  expect(Math.max(...loads)).toBeLessThanOrEqual(1.1 * 200 + 1);
  expect(Math.min(...loads)).toBeGreaterThan(0.9 * 200);
});

test('a rush on one spot of a full world overloads no proxy, and new proxies fill up', () => {
  const random = seededRandom(3);
  const dealer = new Dealer(8).deal(4000, () => onGround(random));
  for (const id of ['new0', 'new1']) dealer.clients.set(id, []);
  dealer.deal(4000, () => ({ key: placeKey('default', { x: 5, y: 5 }) }));
  expect(Math.max(...dealer.loads)).toBeLessThanOrEqual(1.1 * 800 + 1);
  expect(Math.min(...dealer.loads.slice(8))).toBeGreaterThan(0.75 * 800);
});
