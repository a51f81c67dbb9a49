import { expect, onTestFinished, test, vi } from 'vitest';
import { LatencyMeter } from './latency-meter.ts';
import { Progress } from './progress.ts';

test('a move is timed from its own sending, once for each view', () => {
  const meter = new LatencyMeter();
  expect(meter.latencyMs.summary()).toBeNull();
  meter.sent('a', 1, 1, 1000);
  meter.sent('a', 2, 1, 1050);
  meter.seen('a', 1, 1, 1080);
  meter.seen('a', 2, 1, 1090);
  meter.seen('a', 2, 1, 1110);
  meter.seen('stranger', 2, 1, 9000);
  expect(meter.latencyMs.summary()).toEqual({ samples: 3, min: 40, mean: 60, p50: 60, p99: 80, max: 80 });
});

test('a move too old to time is counted', () => {
  const meter = new LatencyMeter();
  for (let x = 0; x < 200; x++) meter.sent('a', x, 0, x);
  meter.seen('a', 0, 0, 5000);
  expect(meter.forgotten).toBe(1);
});

function shown(stream) {
  let text = '';
  const progress = new Progress({ ...stream, write: (more) => (text += more) });
  for (let nowMs = 0; nowMs <= 6000; nowMs += 100) progress.status(() => `at ${nowMs} of a long run`, nowMs);
  progress.note('done');
  return text;
}

test('progress is a few plain lines in a log', () => {
  expect(shown({})).toBe('at 0 of a long run\nat 5000 of a long run\ndone\n');
});

test('progress is one line that fits on a terminal', () => {
  vi.stubEnv('TERM', 'xterm');
  onTestFinished(() => vi.unstubAllEnvs());
  const frames = shown({ isTTY: true, columns: 11 }).split('\r\x1b[K');
  expect(frames.slice(-3)).toEqual(['at 5800 of', 'at 6000 of', 'done\n']);
});
