import { expect, test } from 'vitest';
import { Standby } from './standby.ts';

test("a client gets what lies beyond its progress, after its view, and nothing of a sender's earlier connection", () => {
  const standby = new Standby('me', 1, ['red', 'blue'], () => expect.fail('it has room'));
  const given = [];
  const take = (connection, number, group?) =>
    standby.take({
      origin: { source: 'ada', connection, number },
      followsView: true,
      group,
      give: () => given.push(`${connection}.${number}`),
    });
  standby.collectingSinceMs = 1000;
  take(1, 9);
  take(2, 1);
  take(2, 2, 'red');
  take(2, 3, 'blue');
  standby.arrive({} as never, ['red'], [{ source: 'ada', connection: 2, number: 1 }]);
  take(2, 4);
  take(2, 4);
  expect(given).toEqual([]);
  standby.release();
  take(3, 1);
  expect(given).toEqual(['2.2', '2.4', '3.1']);
});

test('a message that came before the collecting, and has waited behind a lost one, is left to the old proxy', () => {
  const standby = new Standby('me', 1, [], () => expect.fail('it has room'));
  const given = [];
  const take = (number, arrivedMs) =>
    standby.take({ origin: { source: 'ada', number }, arrivedMs, give: () => given.push(number) });
  standby.collectingSinceMs = 1000;
  take(1, 900);
  standby.arrive({} as never, [], []);
  take(2, 999);
  take(3, 1000);
  expect(given).toEqual([3]);
});
