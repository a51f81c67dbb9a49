import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { MemoryRegistry } from '@kiwano/registry/pure';
import { Caller } from '@kiwano/rpc';
import { createRoleContext } from '@kiwano/runtime';
import { freePort } from '@kiwano/runtime/testing';
import { expect, onTestFinished, test } from 'vitest';
import { until } from '../../../../../test/support/client.ts';
import { SYSTEM_CLOCK } from '../../../../runtime/src/process/system-clock.ts';
import { SETTINGS } from '../../parts.ts';
import { ActorViewClient } from '../actor-view-client.ts';
import { startSimulator } from '../worker/worker.ts';

const EVERYWHERE = { minX: -1e6, minY: -1e6, maxX: 1e6, maxY: 1e6 };

function simulation(shared) {
  const registry = new MemoryRegistry({ ...SETTINGS.defaults(), clock: SYSTEM_CLOCK });
  const contextOf = (own = {}) => {
    const settings = {
      ...SETTINGS.defaults(),
      logLevel: 'silent',
      port: 0,
      stepHz: 50,
      actors: 200,
      ...shared,
      ...own,
    };
    return { ...createRoleContext(settings, { role: 'simulator' }), registry };
  };
  const client = new ActorViewClient(registry, new Caller());
  onTestFinished(() => client.close());
  const addWorker = async (own?) => {
    const context = contextOf(own);
    const role = await startSimulator(context);
    onTestFinished(() => role.stop({ drain: false }));
    const metric = async (name) =>
      (await context.metrics.getSingleMetric(`kiwano_simulator_${name}`).get()).values[0].value;
    return Object.assign(role, { metric });
  };
  return { addWorker, look: (limit = 1000, area = EVERYWHERE) => client.look('default', area, limit) };
}

const idsIn = ({ fields, values }) => values.filter((_, at) => at % fields.length === 0);

test('a worker that reaches only some is left out, and one that reaches none is not ready', async () => {
  const { addWorker } = simulation({ simulate: 'boids' });
  const advertise = `127.0.0.1:${await freePort()}`;
  const first = await addWorker();
  const hidden = await addWorker({ advertise });
  await until(() => expect(hidden.ready()).toBe(true));
  const last = await addWorker();
  const step = await first.metric('step');
  await until(async () => expect(await hidden.metric('step')).toBeGreaterThan(step + 60));
  expect([await last.metric('step'), last.ready()]).toEqual([0, false]);

  await first.stop({ drain: true });
  await until(async () => expect(await last.metric('step')).toBeGreaterThan(0));
  expect([hidden.ready(), last.ready()]).toEqual([true, false]);
});

test('the end of a run stays in sight when its workers are replaced, and thins evenly', async () => {
  const { addWorker, look } = simulation({ simulate: 'battle', steps: 5 });
  const old = await addWorker();
  await until(async () => expect((await look()).step).toBe(5));
  const successors = [await addWorker(), await addWorker()];
  await until(() => expect(successors.map((worker) => worker.ready())).toEqual([true, true]));
  await old.stop({ drain: true });
  await until(async () => expect(new Set(idsIn(await look())).size).toBe(200));

  // The armies fill this part of their leaves, so a guess by area is too low.
  const sight = await look(40, { minX: -20, minY: -12, maxX: 20, maxY: 12 });
  expect(idsIn(sight).length).toSatisfy((count) => count > 10 && count <= 40);
  expect(idsIn(sight).length / sight.share).toSatisfy((total) => total > 140 && total < 280);
});

test('a worker that comes after a failure begins anew', async () => {
  const folder = mkdtempSync(join(tmpdir(), 'kiwano-behavior-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const simulate = join(folder, 'once.mjs');
  const step = `step(me) { if (calls++ === 0) throw new Error('a hiccup'); return me; }`;
  const spawn = 'spawn: () => ({ x: 0, y: 0 })';
  writeFileSync(simulate, `let calls = 0; export default { fields: [], sight: 2, side: () => 9, ${spawn}, ${step} };`);
  const { addWorker, look } = simulation({ simulate, actors: 3 });
  await addWorker();
  await until(async () => expect((await look()).failure).toMatch('a hiccup'));
  await addWorker();
  await until(async () => expect(await look()).toMatchObject({ failure: undefined, values: { length: 9 } }));
});
