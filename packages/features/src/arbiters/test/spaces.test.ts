import { expect, test } from 'vitest';
import { Client, devFleet, player, until } from '../../../../../test/support/client.ts';
import { API_KEY } from '../../../../../test/support/role-fleet.ts';
import { change, travel } from '../../../../../test/support/spaces.ts';

/** Each avatar is given as its id, space and capacity, and they take turns at the proxies. */
async function worldOf(...avatars) {
  const fleet = await devFleet({ apiKey: API_KEY });
  const clients = await Promise.all(
    avatars.map(([id, space, capacity], x) =>
      Client.join(fleet.proxies[x % 2], 'json', { id, x, y: x % 3, space, capacity, token: API_KEY }),
    ),
  );
  const candidates = clients.filter((_, index) => avatars[index][2]).length;
  await until(async () => expect(await fleet.metric('kiwano_arbiter_candidates')).toBe(candidates));
  return { fleet, clients, patch: (id, fields) => change(fleet, 'PATCH', 'avatar', { id, ...fields }) };
}

const ask = (client, ...others) => client.request({ type: 'arbiter.request', with: others });
const hears = (client, type, expected) => until(() => expect(client.all(type).at(-1)).toMatchObject(expected));
const dutyNewsOf = ({ inbox }) => inbox.filter(({ type }) => type.startsWith('arbiter.'));

test('a duty stays in its space, moves when its arbiter travels, and ends when a party does', async () => {
  const { clients } = await worldOf(
    ['ada', 'hall'],
    ['bo', 'hall'],
    ['first', 'hall', 2],
    ['second', 'hall', 1],
    ['giant', 'default', 16],
    ['cy', 'attic'],
  );
  const [ada, bo, first, , giant, cy] = clients;
  expect(await Promise.all([ask(ada, 'cy'), ask(giant, 'bo'), ask(cy)])).toMatchObject([
    { code: 'not_neighbor' },
    { code: 'not_neighbor' },
    { code: 'no_arbiter' },
  ]);
  const { duty, arbiter } = await ask(ada, 'bo');
  expect(arbiter).toBe('first');
  await hears(first, 'arbiter.duty', { duty });

  let atReset: unknown;
  first.onUpdate = ({ reset }) => {
    if (reset) atReset = dutyNewsOf(first);
  };
  await travel(first, 'attic');
  await hears(bo, 'arbiter.duty', { duty, arbiter: 'second' });
  await travel(bo, 'default');
  for (const party of [ada, bo]) await hears(party, 'arbiter.end', { duty, reason: 'party_left', by: 'bo' });
  expect(dutyNewsOf(first)).toMatchObject([{ type: 'arbiter.duty' }, { type: 'arbiter.end', reason: 'replaced' }]);
  expect([dutyNewsOf(first), dutyNewsOf(giant), dutyNewsOf(cy)]).toEqual([atReset, [], []]);
  await until(async () => expect(await ask(cy)).toMatchObject({ arbiter: 'first' }));
});

test('no duty crosses a filter, and a new filter moves or ends a duty', async () => {
  const { clients, patch } = await worldOf(
    ...[['ada'], ['bo'], ['ghost', 4], ['foe', 3], ['first', 2], ['second', 1]].map(([id, capacity]) => [
      id,
      'default',
      capacity,
    ]),
  );
  const [ada, bo, ghost, foe, first] = clients;
  await patch('ghost', { visibleTo: ['staff'] });
  await patch('bo', { blocked: ['foe'] });
  for (const [requester, ...others] of [
    [ada, 'ghost'],
    [ghost, 'ada'],
    [foe, 'bo'],
    [ada, 'bo', 'foe'],
  ])
    expect(await ask(requester, ...others)).toMatchObject({ code: 'not_neighbor' });
  const { duty, arbiter } = await ask(ada, 'bo');
  expect(arbiter).toBe('first');

  await patch('ada', { blocked: ['first'] });
  first.send({ type: 'arbiter.send', duty, to: 'ada', data: 'too late' });
  await hears(first, 'arbiter.end', { duty, reason: 'replaced' });
  await hears(ada, 'arbiter.duty', { duty, arbiter: 'second' });

  await patch('ada', { groups: ['red'] });
  await patch('second', { groups: ['red'] });
  await patch('bo', { visibleTo: ['red'] });
  await bo.request({ type: 'arbiter.send', duty, data: 'still here' });
  await hears(ada, 'arbiter.message', { data: 'still here' });
  await patch('ada', { groups: [] });
  for (const party of [ada, bo]) await hears(party, 'arbiter.end', { duty, reason: 'party_left', by: 'bo' });
  expect([ada.all('arbiter.message').length, dutyNewsOf(ghost), dutyNewsOf(foe)]).toEqual([1, [], []]);
});

test('a roaming server serves the space of its join, also for hidden avatars', async () => {
  const { fleet, clients, patch } = await worldOf(['ada', 'hall'], ['bo', 'default']);
  const [ada, bo] = clients;
  await patch('ada', { visibleTo: [] });
  const join = { id: 'server', roaming: true, capacity: 9, space: 'hall', token: API_KEY };
  expect((await player(fleet.proxies[1], { ...join, x: 0, y: 0 })).space).toBe('hall');
  await until(async () => expect(await ask(ada)).toMatchObject({ arbiter: 'server' }));
  expect(await ask(bo)).toMatchObject({ code: 'no_arbiter' });

  const onMap = async (space) => {
    const response = await fetch(`${fleet.url}/map/arbiters?space=${space}`, {
      headers: { authorization: `Bearer ${API_KEY}` },
    });
    return (await response.json()).flatMap(({ servers }) => servers.map(({ id }) => id));
  };
  await until(async () => expect([await onMap('hall'), await onMap('default')]).toEqual([['server'], []]));
});
