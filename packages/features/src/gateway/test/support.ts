import { connectGateway } from '@kiwano/client';
import { globalNeighbors } from '@kiwano/geometry';
import { toSteps } from '@kiwano/protocol';
import { expect, onTestFinished } from 'vitest';
import { Client, until } from '../../../../../test/support/client.ts';

/** A gateway of the SDK that closes when the test ends, with a log of its events. */
export async function gatewayTo(url, token, codec) {
  const gateway = await connectGateway(url, { token, codec });
  onTestFinished(() => gateway.close());
  const log = [];
  const names = ['enter', 'move', 'state', 'leave', 'message', 'announcement', 'teleport', 'remove', 'error'];
  for (const name of [...names, 'drop', 'reconnect', 'close'])
    gateway.on(name, (event) => log.push([name, { ...event }]));
  const all = (name) => log.filter(([logged]) => logged === name).map(([, event]) => event);
  return Object.assign(gateway, { all });
}

export async function bareGateway(url, token, codec) {
  const client = await Client.open(url, codec);
  expect(await client.request({ type: 'gateway', token })).toMatchObject({ type: 'welcome' });
  return client;
}

/** A long, uneven band of avatars, dealt to the gateways. `shown` is what others should see of each. */
export function deal(gateways, count) {
  return Promise.all(
    Array.from({ length: count }, async (_, i) => {
      const shown = { id: `é${i}`, x: 3 * i + ((i * i) % 3), y: (7 * i * i + i) % 11, state: i % 3 ? null : { i } };
      const gateway = gateways[(i + (i >> 2)) % gateways.length];
      return { shown, gateway, avatar: await gateway.join(shown) };
    }),
  );
}

/** Waits until each view, and each gateway's union, is what one triangulation gives. Others have only `shown`. */
export function exactUnions(crowd) {
  const sets = globalNeighbors(
    crowd.map(({ shown: { id, x, y } }) => ({ id, x: toSteps(x), y: toSteps(y) })),
    3,
  );
  return until(async () => {
    for (const gateway of new Set(crowd.flatMap((one) => one.gateway ?? []))) {
      const seen = crowd.flatMap((one, i) => (one.gateway === gateway ? sets[i].map((other) => crowd[other]) : []));
      const remote = seen.filter((one) => one.gateway !== gateway);
      expect(gateway.neighbors).toEqual(new Map(remote.map(({ shown }) => [shown.id, shown])));
    }
    const views = await Promise.all(crowd.map(({ avatar }) => avatar?.view()));
    for (const [i, view] of views.entries())
      if (view) expect(view.sort()).toEqual(sets[i].map((other) => crowd[other].shown.id).sort());
  });
}
