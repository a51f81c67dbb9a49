import { availableParallelism } from 'node:os';
import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['{packages,services}/*/src/**/*.test.ts', 'test/**/*.test.ts'],
    // Many tests mostly wait for processes, so two files at a time pay even on two cores.
    maxWorkers: Math.max(2, availableParallelism() - 1),
    testTimeout: 60_000,
    hookTimeout: 60_000,
    // A poll ends as soon as its condition holds, so a long limit costs nothing and spares a busy machine.
    expect: { poll: { timeout: 15_000 } },
  },
});
