import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['test/cluster/scenarios.ts'],
    reporters: ['verbose'],
    disableConsoleIntercept: true,
    testTimeout: 420_000,
    hookTimeout: 420_000,
  },
});
