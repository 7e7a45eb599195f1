import { defineConfig } from 'vitest/config';
import { FULL_ONLY_TESTS, isMainOnly } from './scripts/main-suite.mjs';

/** No test depends on how git is set up on this machine. Git takes `/dev/null` on Windows too, but not `os.devNull`. */
const env = { GIT_CONFIG_GLOBAL: '/dev/null', GIT_CONFIG_NOSYSTEM: '1' };

const leftOut = isMainOnly() ? FULL_ONLY_TESTS : [];

const withAgents = {
  globalSetup: 'test/support/agents/global-setup.mjs',
  isolate: false,
  sequence: { groupOrder: 2 },
  testTimeout: 240_000,
  expect: { poll: { timeout: 60_000 } },
};

const inEditor = {
  env,
  globalSetup: 'test/support/editor/global-setup.mjs',
  // The files share one server, which has one project open at a time.
  fileParallelism: false,
  isolate: false,
  testTimeout: 420_000,
  hookTimeout: 120_000,
  expect: { poll: { timeout: 90_000 } },
};

export default defineConfig({
  test: {
    // The default leaves one core free, which on two cores is half of them.
    maxWorkers: '100%',
    projects: [
      {
        test: {
          name: 'unit',
          env,
          include: ['test/unit/**/*.test.mjs'],
          exclude: ['test/unit/cli', ...leftOut],
          isolate: false,
          testTimeout: 30_000,
        },
      },
      {
        test: {
          name: 'command',
          env,
          include: ['test/unit/cli/*.test.mjs'],
          exclude: leftOut,
          globalSetup: 'test/support/command-build.mjs',
          isolate: false,
          testTimeout: 60_000,
        },
      },
      {
        test: {
          name: 'crash',
          env,
          include: ['test/crash/**/*.test.mjs'],
          exclude: leftOut,
          testTimeout: 600_000,
        },
      },
      {
        test: {
          name: 'tools',
          env,
          include: ['test/tools/**/*.test.mjs'],
          // A file may install what it needs, and no two may do so at once.
          fileParallelism: false,
          sequence: { groupOrder: 3 },
          testTimeout: 300_000,
          hookTimeout: 600_000,
        },
      },
      { test: { ...withAgents, name: 'agents', include: ['test/agents/**/*.test.mjs'] } },
      // The drivers' tests again, on the oldest release of each agent that Muster takes without a warning.
      {
        test: {
          ...withAgents,
          name: 'oldest-agents',
          include: ['test/agents/{pi,claude-code,codex,acp,metering,sandbox,typing,versions}.test.mjs'],
        },
      },
      {
        test: {
          ...inEditor,
          name: 'editor',
          include: ['test/editor/*.test.mjs'],
          sequence: { groupOrder: 1 },
        },
      },
      // The main journeys again, on the newest code-server in the npm registry, and what only that editor can show.
      {
        test: {
          ...inEditor,
          name: 'newest-editor',
          include: [
            'test/editor/{whole-goal,first-goal,applying,questions,sandbox-mode}.test.mjs',
            'test/editor/newest/*.test.mjs',
          ],
          sequence: { groupOrder: 4 },
        },
      },
    ],
  },
});
