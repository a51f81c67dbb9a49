import { expect, test } from 'vitest';
import { devFleet } from '../../support/client.ts';
import { apiOf } from '../../support/server-api.ts';
import { kiwano, traceFile } from './run-kiwano.ts';

const SHORT = ['--seconds', '0.5', '--verify', '--checkpoints', '1', '--json'];

test.each([
  ['a socket each', []],
  ['gateways', ['--gateway', '--connections', '2']],
])('a swarm on %s is held against the settings of each of its spaces', async (_, flags) => {
  const fleet = await devFleet({ shards: 2, k: 1 });
  await apiOf(fleet).put('space', { name: 'room-1', near: { count: 9 } });
  await apiOf(fleet).put('space', { name: 'room-2', k: 2 });
  const crowd = ['--url', fleet.url, '--api-key', fleet.apiKey, '--avatars', '30', '--space', 'room', '--spaces', '3'];
  const { code, stdout, stderr, report } = await kiwano(['swarm', ...crowd, ...flags, ...SHORT]);
  expect(code, stdout + stderr).toBe(0);
  expect(report).toMatchObject({ exact: true, swarm: { spaces: 3 }, viewSize: { max: 9 }, errors: {} });
  expect(stdout).toMatch(/^Spaces +room-1 to room-3$/m);
});

test('a trace plays in the space that --space names', async () => {
  const fleet = await devFleet();
  await apiOf(fleet).put('space', { name: 'closed', maxAvatars: 0 });
  const trace = await traceFile('id t x y\na 0 0 0\nb 0 1 0');
  const { code, stderr } = await kiwano(['replay', trace, '--url', fleet.url, '--space', 'closed']);
  expect([code, stderr]).toEqual([1, expect.stringContaining('maxAvatars')]);
});
