import { join } from 'node:path';
import { seededRandom } from '@kiwano/loadgen/models';
import { expect, test } from 'vitest';
import { startWorld } from '../../support/server-api.ts';
import { kiwano, traceFile } from './run-kiwano.ts';

/** Places all over, with both poles, both sides of 180 degrees, a repeated position and repeated names. */
function placesFile() {
  const random = seededRandom(7);
  const anywhere = Array.from({ length: 600 }, () =>
    [180 * random() - 90, 360 * random() - 180].map((degrees) => degrees.toFixed(6)),
  );
  const odd = ['-90,0', '90,45', '10,180', '10,-180', '-16.5,179.999', '-16.5,-179.999', '5,5', '5,5'];
  return traceFile(
    ['"name","lat","lon"', ...[...anywhere, ...odd].map((place) => `"Field, old",${place}`)].join('\r\n'),
  );
}

async function expectExact(args) {
  const run = await kiwano([...args, '--verify', '--json']);
  expect(run.code, run.stdout + run.stderr).toBe(0);
  expect(run.report).toMatchObject({ exact: true, errors: {} });
  return run;
}

test('a still crowd over the planet is exact on gateway connections', async () => {
  const { report, stdout } = await expectExact(['replay', await placesFile(), '--geometry', 'sphere', '--gateway']);
  expect(report).toMatchObject({ avatars: 608, gateways: 8, checkpoints: [{ views: 608 }] });
  expect(stdout).toContain('ids by row number, latitude in "lat", longitude in "lon"');
});

const SHORT = ['--avatars', '60', '--seconds', '1', '--checkpoints', '2'];

test.each([
  ['-16.5,180', 'json'],
  ['90,0', 'binary'],
])('a swarm around %s is exact in %s', async (place, codec) => {
  const flags = ['--geometry', 'sphere', '--place', place, '--codec', codec, '--linger-ms', '200'];
  const { report } = await expectExact(['swarm', ...flags, ...SHORT]);
  expect(report.latencyMs.samples).toBeGreaterThan(100);
});

test("with --url the world's own geometry, range and grid count", async () => {
  const { url } = await startWorld({ geometry: 'sphere', splitAt: 20, lingerMs: 200, range: 8, positionGrid: 0.5 });
  const { report } = await expectExact(['swarm', '--url', url, '--place', 'planet', ...SHORT]);
  expect(report.viewSize.max).toSatisfy((most) => most > 0 && most < 8);
  const { code, stderr } = await kiwano(['swarm', '--url', url, '--geometry', 'plane']);
  expect([code, stderr]).toEqual([2, `kiwano: --geometry is plane, but the world at ${url} is a sphere\n`]);
  expect((await kiwano(['swarm', '--url', url, '--avatars', '20001'])).stderr).toContain('need --api-key');
});

const RECORDINGS = process.env.KIWANO_TEST_TRACES;

test('all the airports are exact, and go on gateway connections unasked', { timeout: 240_000 }, async ({ skip }) => {
  if (!RECORDINGS) {
    console.warn('SKIPPED: set KIWANO_TEST_TRACES to a folder that holds airports.csv; see docs/internals/testing.md');
    skip();
  }
  const { report } = await expectExact(['replay', join(RECORDINGS, 'airports.csv'), '--geometry', 'sphere']);
  expect(report).toMatchObject({ avatars: 28_291, gateways: 8, checkpoints: [{ views: 28_291 }] });
  expect(report.fleet.shardsAtOnce).toBeGreaterThanOrEqual(3);
});
