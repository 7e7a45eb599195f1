import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    // The default leaves one core free, which on two cores is half of them.
    maxWorkers: '100%',
    projects: [
      { test: { name: 'unit', include: ['test/unit/**/*.test.mjs'], testTimeout: 30_000 } },
      { test: { name: 'crash', include: ['test/crash/**/*.test.mjs'], testTimeout: 180_000 } },
      {
        test: {
          name: 'agents',
          include: ['test/agents/**/*.test.mjs'],
          globalSetup: 'test/support/agents/global-setup.mjs',
          fileParallelism: false,
          isolate: false,
          sequence: { groupOrder: 2 },
          testTimeout: 240_000,
          expect: { poll: { timeout: 60_000 } },
        },
      },
      {
        test: {
          name: 'editor',
          include: ['test/editor/**/*.test.mjs'],
          globalSetup: 'test/support/editor/global-setup.mjs',
          // The files share one server, which has one project open at a time.
          fileParallelism: false,
          sequence: { groupOrder: 1 },
          testTimeout: 420_000,
          hookTimeout: 120_000,
          expect: { poll: { timeout: 90_000 } },
        },
      },
    ],
  },
});
