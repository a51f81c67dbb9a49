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
  standby.collecting = true;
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
