import { createRoleContext } from '@kiwano/runtime';
import { expect, test } from 'vitest';
import { SETTINGS } from '../../parts.ts';
import { BehaviorRunner } from '../simulation/behavior-runner.ts';
import { battle } from '../simulation/behaviors/battle.ts';
import { Run } from './run.ts';
import { WorkerGroup } from './worker-group.ts';

function worker(maxLeaves) {
  const settings = { ...SETTINGS.defaults(), logLevel: 'silent', stepHz: 10_000, steps: 40, maxLeaves };
  const runner = new BehaviorRunner(battle, { name: 'battle', count: 900, seed: 1, regions: 1 });
  const run = new Run(runner, settings, createRoleContext(settings, { role: 'simulator' }).log, {
    wantsRegroup: ({ id }) => (id === 'together' ? run.digest !== undefined : run.step >= 20),
    players: () => [],
    showAvatars() {},
  });
  return run;
}

function meet(id, runs) {
  const names = runs.map((_, place) => String(place));
  const inboxes = runs.map(() => new Map(names.map((name) => [name, { group: id, messages: [], ended: false }])));
  const groups = names.map((self) => {
    const send = (to, message) => {
      inboxes[to].get(self).messages.push({ ...message, numbers: message.numbers.slice() });
      groups[to].notify();
    };
    return new WorkerGroup(id, names, self, inboxes[self], { send, queuedBytes: 0 });
  });
  return Promise.all(runs.map((run, place) => run.hold(groups[place])));
}

test('workers that reached one step apart, with their actors in different orders, lose none when they meet', async () => {
  const [alone, ...trio] = [1, 1, 64, 1].map(worker);
  await Promise.all([alone, ...trio].map((run, place) => meet(`apart ${place}`, [run])));
  expect(trio[0].actors).not.toEqual(trio[1].actors);
  await Promise.all([meet('together', [alone]), meet('together', trio)]);
  expect(alone.digest).toMatch(/^\w{16}$/);
  expect(trio.map(({ digest }) => digest)).toEqual(trio.map(() => alone.digest));
});
