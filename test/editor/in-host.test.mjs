import { expect, inject, test } from 'vitest';
import { runInCodeServer } from './in-host/code-server.mjs';
import { SUITE } from './in-host/run-folder.mjs';

test('passes the suite that `npm run test:desktop` runs in desktop VS Code', { timeout: 600_000 }, async () => {
  expect(await runInCodeServer(inject('editorServer'), SUITE)).toContainEqual(expect.stringContaining('only on Apply'));
});
