import { join } from 'node:path';
import { MODELS } from '@kiwano/loadgen/models';
import { expect, test } from 'vitest';
import { crossingTrace, kiwano, traceFile } from './run-kiwano.ts';

test('a small trace is exact over at least three shards, with no flag but --verify', async () => {
  const { code, stdout, stderr, report } = await kiwano(['replay', await traceFile(crossingTrace()), '--verify'], {
    KIWANO_JSON: 'true',
  });
  expect(code, stdout + stderr).toBe(0);
  expect(report).toMatchObject({ avatars: 24, avatarsAtOnce: 23, seconds: 3, exact: true, errors: {} });
  expect(report.checkpoints.map(({ views }) => views)).toEqual([23, 23, 23, 23, 23]);
  expect(report.fleet.shardsAtOnce).toBeGreaterThanOrEqual(3);
  expect(report.viewSize.mean).toBeGreaterThan(10);
  expect(report.latencyMs.samples).toBeGreaterThan(1000);
  expect(stdout).toContain('frames at 20 fps, assumed, as the file states no rate');
  expect(stdout).toMatch(/^Exact +yes: 115 views at 5 checkpoints/m);
  expect(stderr).toContain('checkpoint 5 of 5 at 3 s: 23 of 23 views exact');
  expect(stderr).not.toContain('\x1b');
});

test('a crowd that never moves is checked once', async () => {
  const { code, report } = await kiwano([
    'replay',
    await traceFile('id t x y\na 0 0 0\nb 0 0 0'),
    '--verify',
    '--json',
  ]);
  expect(code).toBe(0);
  expect(report).toMatchObject({ moves: 0, latencyMs: null, exact: true, checkpoints: [{ views: 2 }] });
});

const SHORT = ['--avatars', '60', '--seconds', '2', '--linger-ms', '200', '--verify', '--json'];

test.each(MODELS)('a %s swarm is exact', async (model) => {
  // A stall uses up the seconds, but not the checkpoints' ticks, so these leave the fleet time for two splits.
  const flags = ['--model', model, '--k', '2', '--checkpoints', '8'];
  const { code, stdout, stderr, report } = await kiwano(['swarm', ...flags, ...SHORT]);
  expect(code, stdout + stderr).toBe(0);
  expect(report).toMatchObject({ swarm: { model }, avatars: 60, exact: true, errors: {} });
  expect(report.moves).toBeGreaterThan(100);
  expect(report.fleet.shards).toBeGreaterThanOrEqual(3);
});

test('JSON clients reach the same views in more bytes', async () => {
  const binary = (await kiwano(['swarm', '--checkpoints', '2', ...SHORT])).report;
  const json = (await kiwano(['swarm', '--codec', 'json', '--checkpoints', '2', ...SHORT])).report;
  expect([binary.exact, json.exact]).toEqual([true, true]);
  expect(json.bytesReceived).toBeGreaterThan(2 * binary.bytesReceived);
});

const RECORDINGS = process.env.KIWANO_TEST_TRACES;

test.for([
  ['football.csv', 22],
  ['hermes-bottleneck.txt', 348],
])('the recording %s is exact', { timeout: 240_000 }, async ([file, avatars], { skip }) => {
  if (!RECORDINGS) {
    console.warn(`SKIPPED: set KIWANO_TEST_TRACES to a folder that holds ${file}; see docs/internals/testing.md`);
    skip();
  }
  const { code, stdout, stderr, report } = await kiwano(['replay', join(RECORDINGS, file), '--verify', '--json']);
  expect(code, stdout + stderr).toBe(0);
  expect(report).toMatchObject({ avatars, exact: true });
  expect(report.fleet.shardsAtOnce).toBeGreaterThanOrEqual(3);
  expect(report.fleet.transfers).toBeGreaterThan(0);
});
