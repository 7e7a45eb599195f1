import { expect, test } from 'vitest';
import { call, openEditor } from '../support/editor/index.mjs';
import { initRepository } from '../support/repository.mjs';

/** The editor lets go of a document three minutes after an extension has had it opened. */
const DOCUMENT_LIFE_MS = 180_000;

test('the diffs of added and deleted files still show after minutes of reading', async () => {
  const command = 'echo added > new.txt; rm old.txt; rm -r place; echo replaced > place';
  const editor = await openEditor({
    files: { 'old.txt': 'deleted\n', 'place/inner.txt': 'inner\n' },
    prepare: initRepository,
    script: ({ step }) => (step === 0 ? call('run_command', { command }) : 'Done.'),
    settings: { 'muster.permissions': 'auto', 'muster.check': 'true', 'muster.review': 'off' },
  });
  await editor.command('muster.startTeam', 'change the files');
  await editor.notification('has finished its goal').waitFor();
  const expiries = await editor.page.evaluateHandle((life) => {
    const [due, real] = [[], globalThis.setTimeout];
    globalThis.setTimeout = (run, ms, ...rest) => {
      if (ms === life) due.push(run);
      return real(run, ms, ...rest);
    };
    return due;
  }, DOCUMENT_LIFE_MS);
  const shown = async () => (await editor.page.locator('.monaco-diff-editor .view-line').allTextContents()).join();
  const all = /^(?=.*added)(?=.*deleted)(?=.*replaced)(?=.*inner)/;

  await editor.command('muster.reviewChanges');
  await expect.poll(shown).toMatch(all);
  await editor.page.locator('.monaco-diff-editor .comment-range-glyph').first().waitFor({ state: 'attached' });
  await expiries.evaluate((due) => due.forEach((run) => run()));
  await editor.command('notifications.clearAll');

  expect(await shown()).toMatch(all);
});
