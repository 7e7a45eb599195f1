import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    projects: [
      { test: { name: 'unit', include: ['test/unit/**/*.test.mjs'], testTimeout: 30_000 } },
      { test: { name: 'crash', include: ['test/crash/**/*.test.mjs'], testTimeout: 180_000 } },
    ],
  },
});
