import { afterEach, expect, test, vi } from 'vitest';
import { findProgram, freePort, lacks } from './testing.ts';

afterEach(() => {
  vi.unstubAllEnvs();
  vi.restoreAllMocks();
});

test('a missing program skips loudly', () => {
  vi.stubEnv('CI', '');
  const write = vi.spyOn(process.stderr, 'write').mockReturnValue(true);
  expect(lacks('Node', findProgram('no-such-program', 'node'))).toBe(false);
  expect(lacks('a unicorn', findProgram('no-such-program'))).toBe(true);
  expect(write).toHaveBeenCalledExactlyOnceWith(expect.stringContaining('SKIPPING tests that need a unicorn'));
});

test('no port is handed out twice', async () => {
  const ports = new Set();
  // So many that chance alone would repeat some.
  for (let count = 0; count < 400; count++) ports.add(await freePort());
  expect(ports.size).toBe(400);
});

test('a missing program fails in CI', () => {
  vi.stubEnv('CI', 'true');
  expect(() => lacks('a unicorn', undefined)).toThrow('these tests need a unicorn');
});
