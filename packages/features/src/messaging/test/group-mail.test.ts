import { encodeClientMessage } from '@kiwano/protocol';
import { expect, test, vi } from 'vitest';
import { Roles } from '../../../../../test/bench/fleet/roles.ts';
import { Recorder } from '../../../../../test/support/rig.ts';

test("in a large fleet, a group's message goes only to the proxies that have a member", async () => {
  const roles = new Roles({ shards: 2, proxies: 6, linkAllUpTo: 0 });
  await roles.time.run(1500);
  const proxies = [...roles.proxies.values()].map(({ core }) => core);
  const clients = proxies.map((core, index) => {
    const outlet = new Recorder();
    const connection = core.connect({ outlet, binary: true, pause() {} });
    const send = (message) => connection.receive(encodeClientMessage(message), true);
    const token = JSON.stringify({ id: `${index}`, grants: [], groups: index % 4 === 0 ? ['party'] : [] });
    send({ type: 'join', token, x: index, y: index * index });
    return { outlet, send };
  });
  await roles.time.run(4000);
  const receiving = proxies.map(({ sessions }) => vi.spyOn(sessions.mailer, 'receive'));
  clients[0].send({ type: 'send', group: 'party', data: 1 });
  await roles.time.run(500);
  expect(clients.map(({ outlet }) => outlet.all('message').length)).toEqual([0, 0, 0, 0, 1, 0]);
  expect(receiving.map(({ mock }) => mock.calls.flat(2).length)).toEqual([1, 0, 0, 0, 1, 0]);
});
