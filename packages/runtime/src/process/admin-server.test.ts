import { Gauge } from 'prom-client';
import { expect, onTestFinished, test } from 'vitest';
import { StartupError } from '../errors.ts';
import { CORE_SETTINGS } from '../settings/catalog.ts';
import { startAdminServer } from './admin-server.ts';
import { createRoleContext } from './role.ts';

const contextWith = (settings) =>
  createRoleContext({ ...CORE_SETTINGS.defaults('shard'), ...settings }, { role: 'shard' });

test('serves health, readiness and metrics', async () => {
  const context = contextWith({ adminPort: 0 });
  new Gauge({ name: 'hosted', help: 'Avatars', registers: [context.metrics] }).set(3);
  let ready = false;
  const admin = await startAdminServer(context, () => ready);
  onTestFinished(admin.stop);
  const get = (path) => fetch(`http://127.0.0.1:${admin.port}${path}`);

  expect((await get('/healthz')).status).toBe(200);
  expect((await get('/readyz')).status).toBe(503);
  ready = true;
  expect((await get('/readyz')).status).toBe(200);
  expect(await (await get('/metrics')).text()).toContain('hosted{role="shard"} 3');
});

test('a taken port names the flag to change', async () => {
  const { port, stop } = await startAdminServer(contextWith({ adminPort: 0 }), () => true);
  onTestFinished(stop);
  await expect(startAdminServer(contextWith({ adminPort: port }), () => true)).rejects.toEqual(
    new StartupError(`127.0.0.1:${port} is taken: stop what uses it, or choose another --admin-port`),
  );
});
