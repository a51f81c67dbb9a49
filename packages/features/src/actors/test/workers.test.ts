import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { watch } from '@kiwano/client';
import { lacksPrivateRedis } from '@kiwano/registry/testing';
import { expect, onTestFinished, test } from 'vitest';
import { lacksBrowser, useBrowser } from '../../../../../test/e2e/console/browser.ts';
import { devFleet, player, until } from '../../../../../test/support/client.ts';
import { PATIENTLY, ProcessFleet } from '../../../../../test/support/processes.ts';
import { next } from '../../../../../test/support/sdk-world.ts';
import { endOf, logged } from './workers.ts';

test.skipIf(lacksPrivateRedis())(
  'a battle ends in the same state though workers crash, join and leave',
  { timeout: 150_000 },
  async () => {
    const variables = {
      KIWANO_SIMULATE: 'battle',
      KIWANO_ACTORS: '2000',
      KIWANO_STEPS: '400',
      KIWANO_CHECKPOINT_STEPS: '60',
    };
    const fleet = await ProcessFleet.create({
      ...variables,
      KIWANO_LOG_LEVEL: 'debug',
      KIWANO_STEP_HZ: '40',
      KIWANO_MIN_WORKERS: '3',
    });
    await fleet.redis.start();
    const alone = await fleet.add('simulator', { args: ['--world', 'other', '--min-workers', 1, '--step-hz', 10_000] });
    const workers = await Promise.all([1, 2, 3].map(() => fleet.add('simulator')));
    // The oldest calls the groups, so its loss is the worst.
    await expect.poll(() => workers.every((worker) => logged(worker, 'stepped').length > 70), PATIENTLY).toBe(true);
    const [oldest, leaver, stayer] = workers.sort((a, b) =>
      logged(a, 'simulator')[0].id < logged(b, 'simulator')[0].id ? -1 : 1,
    );
    await oldest.stop('SIGKILL');
    const newcomer = await fleet.add('simulator');
    await expect.poll(() => logged(newcomer, 'running').length, PATIENTLY).toBeGreaterThan(0);
    expect(await leaver.stop('SIGTERM')).toBe(0);

    const end = await endOf(alone);
    expect(end).toMatchObject({ step: 400, actors: 2000 });
    expect([await endOf(stayer), await endOf(newcomer)]).toEqual([end, end]);
    const [, afterCrash, ...later] = logged(stayer, 'running');
    expect(afterCrash).toMatchObject({ workers: 2, step: expect.toSatisfy((step) => step >= 60 && step < 400) });
    expect(later.filter(({ lostSteps }) => lostSteps > 0)).toEqual([]);
  },
);

test('a behavior that throws stops its run with its name, and the world goes on', async () => {
  const folder = mkdtempSync(join(tmpdir(), 'kiwano-behavior-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const simulate = join(folder, 'sheep.mjs');
  const step = `step(me, near, { players }) { if (me.id === 3 && players.length > 0) throw new Error('a wolf'); return me; }`;
  writeFileSync(
    simulate,
    `export default { fields: [], sight: 2, side: () => 100, spawn: (id) => ({ x: 5 * id, y: 0 }), ${step} };`,
  );
  await expect(devFleet({ simulate: join(folder, 'goats.mjs') })).rejects.toThrow(
    'goats.mjs: it is neither battle, boids nor a file',
  );
  const world = await devFleet({ simulate, actors: 9, actorReach: 6 });
  const camera = await watch(world.url, {
    token: world.apiKey,
    actors: true,
    area: { minX: 1, minY: -1, maxX: 11, maxY: 1 },
  });
  onTestFinished(() => camera.close());
  await until(async () => expect((await next(camera, 'actors')).values.toSorted()).toEqual([0, 0, 1, 10, 2, 5]));

  const ada = await player(world.url, { x: 0, y: 0 });
  await until(() => expect([...ada.neighbors.keys()].sort()).toEqual(['actor:0', 'actor:1']));
  ada.move({ x: 15, y: 1 });
  await until(async () =>
    expect((await next(camera, 'actors')).failure).toMatch(
      /sheep.mjs failed in step\(\) for actor 3 at step \d+: a wolf$/,
    ),
  );
  await until(async () => expect(await world.series('kiwano_simulator_failed')).toEqual([1, 1, 1]));
  await player(world.url, { id: 'bo', x: 0, y: 0 });
  await until(() => expect([...ada.neighbors.keys()]).toEqual(['bo']));
});

test('a state that the world does not take stops the run, and names the behavior', async () => {
  const world = await devFleet({ simulate: 'battle', actors: 90, simulators: 1, maxStateBytes: 8 });
  await player(world.url, { x: 0, y: 0 });
  const area = { minX: -1, minY: -1, maxX: 1, maxY: 1 };
  const camera = await watch(world.url, { token: world.apiKey, actors: true, area });
  onTestFinished(() => camera.close());
  await until(async () =>
    expect((await next(camera, 'actors')).failure).toMatch(/battle failed in show\(\) for actor \d+ .* limit of 8$/),
  );
});

const openTab = useBrowser();

test.skipIf(lacksBrowser())(
  'on the live map, a battle is shown with its trees, and a player meets its soldiers',
  { timeout: 120_000 },
  async () => {
    const world = await devFleet({ simulate: 'battle', actors: 900, simulators: 2, stepHz: 4, tickHz: 10 });
    const tab = await openTab(`${world.url}/#key=${world.apiKey}`);
    for (const army of ['#ff5d5d', '#5da9ff'])
      await expect.poll(() => tab.pixels(army), PATIENTLY).toBeGreaterThan(500);
    const leaves = async () => Number(/(\d+) leaves on 2 workers/.exec(await tab.text('#simulation'))?.[1]);
    await expect.poll(leaves, PATIENTLY).toBeGreaterThan(4 * 4);
    expect(await world.metric('kiwano_shard_hosted')).toBe(0);

    await tab.submit('#name', 'Ada');
    await expect.poll(() => tab.text('#sight'), PATIENTLY).toMatch(/You see \d\d avatars/);
    expect(await world.metric('kiwano_shard_hosted')).toBeLessThan(900);
    await tab.page.click('#leave');
    await expect.poll(() => world.metric('kiwano_shard_hosted'), PATIENTLY).toBe(0);
    expect(tab.problems).toEqual([]);
  },
);
