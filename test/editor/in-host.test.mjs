import { fileURLToPath } from 'node:url';
import { expect, inject, test } from 'vitest';
import { runInHost } from '../support/editor/in-host.mjs';

test('passes the suite that runs inside the extension host', { timeout: 600_000 }, async () => {
  const suite = fileURLToPath(new URL('in-host/suite.mjs', import.meta.url));
  const { code, log } = await runInHost(inject('editorServer'), suite);
  expect(code, log).toBe(0);
});
