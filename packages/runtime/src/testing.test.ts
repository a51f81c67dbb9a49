import { afterEach, expect, test, vi } from 'vitest';
import { findProgram, lacks } from './testing.ts';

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

test('a missing program fails in CI', () => {
  vi.stubEnv('CI', 'true');
  expect(() => lacks('a unicorn', undefined)).toThrow('these tests need a unicorn');
});
