import { expect, test } from 'vitest';
import { call, openEditor } from '../support/editor/index.mjs';
import { filesOf, git, initRepository } from '../support/repository.mjs';

test('the review shows a binary file, Apply asks about a later change and another branch, and an archived team undoes', async () => {
  const run = (command) => call('run_command', { command });
  const steps = [run("printf 'new\\0' > logo.png; echo one > one.txt"), 'First.', run('echo two > two.txt'), 'Second.'];
  const editor = await openEditor({
    files: { 'logo.png': 'old logo\0' },
    prepare: initRepository,
    script: ({ step }) => steps[step],
    settings: { 'muster.permissions': 'auto', 'muster.check': 'true' },
  });
  const { folder } = editor;
  const before = filesOf(folder);
  await editor.palette('Muster: Show Team');
  await editor.chat('@team draw a logo');
  await editor.finishedReply();
  await editor.replyAction('Review Changes');
  await expect.poll(() => editor.diffFiles()).toEqual(['logo.png', 'one.txt']);
  await editor.diffLine(/Binary\sfile,\s4\sbytes/).waitFor();

  await editor.chat('@team add more');
  await editor.rowWith('Save Report', 'add more').waitFor();
  git(folder, 'switch', '--create', 'other');
  await editor.rowAction('Apply to Workspace', '3 files changed');
  await editor.dialog('no longer the one that you saw. It now has 3 files').waitFor();
  expect(filesOf(folder)).toEqual(before);
  await editor.dialogAction('Apply', 'started from the branch main, and you are on the branch other');
  await editor.rows('Applied to your workspace').waitFor();
  await editor.rowMenu('Create Branch', 'Applied to your workspace');
  await editor.answer('Create Branch', 'muster/logo');
  await editor.notification('Created the branch').waitFor();

  await editor.palette('Muster: Shut Down Team');
  await editor.notification('is archived').waitFor();
  await editor.palette('Muster: Select Team');
  await editor.pick('draw a logo');
  await editor.rowAction('Undo Apply', 'Applied to your workspace');
  await editor.rows('3 files changed').waitFor();
  expect(filesOf(folder)).toEqual(before);

  await editor.rowAction('Apply to Workspace', '3 files changed');
  await editor.dialogAction('Apply', 'you are on the branch other');
  await editor.rows('Applied to your workspace').waitFor();
  await editor.reload();
  await editor.rows('Applied to your workspace').waitFor();

  await editor.palette('Muster: Delete Team');
  await editor.pick('draw a logo');
  await editor.dialog('Its branches are kept: muster/logo.').waitFor();
  await editor.dialogAction('Delete', 'Its branches are kept');
  await expect.poll(() => git(folder, 'for-each-ref', 'refs/muster')).toBe('');
  expect(await editor.read('two.txt')).toBe('two\n');
});
