import { createRoleContext, defaultSettings } from '@kiwano/runtime';
import { battle, Director } from '@kiwano/simulation';
import { expect, test } from 'vitest';
import { Meeting } from './meeting.ts';
import { Run } from './run.ts';

function worker(maxLeaves) {
  const settings = { ...defaultSettings(), logLevel: 'silent', stepHz: 10_000, steps: 40, maxLeaves };
  const director = new Director(battle, { name: 'battle', count: 900, seed: 1, regions: 1 });
  const run = new Run(director, settings, createRoleContext(settings, { role: 'simulator' }).log, {
    wantsRegroup: ({ id }) => (id === 'together' ? run.digest !== undefined : run.step >= 20),
    players: () => [],
    embody() {},
  });
  return run;
}

function meet(id, runs) {
  const names = runs.map((_, place) => String(place));
  const inboxes = runs.map(() => new Map(names.map((name) => [name, { meeting: id, parcels: [], adjourned: false }])));
  const meetings = names.map((self) => {
    const send = (to, parcel) => {
      inboxes[to].get(self).parcels.push({ ...parcel, numbers: parcel.numbers.slice() });
      meetings[to].notify();
    };
    return new Meeting(id, names, self, inboxes[self], { send, queuedBytes: 0 });
  });
  return Promise.all(runs.map((run, place) => run.hold(meetings[place])));
}

test('workers that reached one step apart, with their actors in different orders, lose none when they meet', async () => {
  const [alone, ...trio] = [1, 1, 64, 1].map(worker);
  await Promise.all([alone, ...trio].map((run, place) => meet(`apart ${place}`, [run])));
  expect(trio[0].actors).not.toEqual(trio[1].actors);
  await Promise.all([meet('together', [alone]), meet('together', trio)]);
  expect(alone.digest).toMatch(/^\w{16}$/);
  expect(trio.map(({ digest }) => digest)).toEqual(trio.map(() => alone.digest));
});
