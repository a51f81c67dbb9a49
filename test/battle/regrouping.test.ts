import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { MemoryRegistry } from '@kiwano/registry';
import { FleetSecurity } from '@kiwano/rpc';
import { createRoleContext, defaultSettings } from '@kiwano/runtime';
import { freePort } from '@kiwano/runtime/testing';
import { startSimulator } from '@kiwano/simulator';
import { Spyglass } from '@kiwano/spyglass';
import { expect, onTestFinished, test } from 'vitest';
import { until } from '../access/client.ts';

const EVERYWHERE = { minX: -1e6, minY: -1e6, maxX: 1e6, maxY: 1e6 };

function workshop(shared) {
  const registry = new MemoryRegistry(defaultSettings());
  const contextOf = (own = {}) => {
    const settings = { ...defaultSettings(), logLevel: 'silent', port: 0, stepHz: 50, actors: 200, ...shared, ...own };
    return { ...createRoleContext(settings, { role: 'simulator' }), registry };
  };
  const spyglass = new Spyglass(registry, new FleetSecurity(contextOf()));
  onTestFinished(() => spyglass.close());
  const hire = async (own?) => {
    const context = contextOf(own);
    const role = await startSimulator(context);
    onTestFinished(() => role.stop({ drain: false }));
    const metric = async (name) =>
      (await context.metrics.getSingleMetric(`kiwano_simulator_${name}`).get()).values[0].value;
    return Object.assign(role, { metric });
  };
  return { hire, look: (limit = 1000, area = EVERYWHERE) => spyglass.look(area, limit) };
}

const idsIn = ({ fields, values }) => values.filter((_, at) => at % fields.length === 0);

test('a worker that reaches only some is left out, and one that reaches none is not ready', async () => {
  const { hire } = workshop({ simulate: 'boids' });
  const advertise = `127.0.0.1:${await freePort()}`;
  const first = await hire();
  const hidden = await hire({ advertise });
  await until(() => expect(hidden.ready()).toBe(true));
  const last = await hire();
  const step = await first.metric('step');
  await until(async () => expect(await hidden.metric('step')).toBeGreaterThan(step + 60));
  expect([await last.metric('step'), last.ready()]).toEqual([0, false]);

  await first.stop({ drain: true });
  await until(async () => expect(await last.metric('step')).toBeGreaterThan(0));
  expect([hidden.ready(), last.ready()]).toEqual([true, false]);
});

test('the end of a run stays in sight when its workers are replaced, and thins evenly', async () => {
  const { hire, look } = workshop({ simulate: 'battle', steps: 5 });
  const old = await hire();
  await until(async () => expect((await look()).step).toBe(5));
  const successors = [await hire(), await hire()];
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
  const { hire, look } = workshop({ simulate, actors: 3 });
  await hire();
  await until(async () => expect((await look()).failure).toMatch('a hiccup'));
  await hire();
  await until(async () => expect(await look()).toMatchObject({ failure: undefined, values: { length: 9 } }));
});
