import { availableParallelism } from 'node:os';
import { configDefaults, defineConfig } from 'vitest/config';

const FEATURE_TESTS = 'packages/features/src/*/test/*.test.ts';
/** These promise that nothing is lost only while no process is seconds behind, so nothing runs beside them. */
const ALONE = ['test/e2e/access/relocation.test.ts'];

export default defineConfig({
  test: {
    projects: [
      // Each of these files loads most of the product, so a worker keeps it loaded and compiled for the next.
      {
        extends: true,
        test: {
          name: 'system',
          include: ['test/**/*.test.ts', FEATURE_TESTS],
          exclude: [...configDefaults.exclude, ...ALONE],
          isolate: false,
        },
      },
      {
        extends: true,
        test: { name: 'unit', include: ['{packages,services}/*/src/**/*.test.ts'], exclude: [FEATURE_TESTS] },
      },
      { extends: true, test: { name: 'alone', include: ALONE, sequence: { groupOrder: 1 } } },
    ],
    // Many tests mostly wait for processes, so three files at a time pay even on two cores.
    maxWorkers: Math.max(3, availableParallelism() - 1),
    testTimeout: 60_000,
    hookTimeout: 60_000,
    // A poll ends as soon as its condition holds, so a long limit costs nothing and spares a busy machine.
    expect: { poll: { timeout: 15_000 } },
  },
});
