// What the user can do when checks, hooks and their own edits stand in a change's way.
import { expect, test } from 'vitest';
import { call, openEditor } from '../support/editor/index.mjs';
import { initRepository } from '../support/repository.mjs';
import { notebook } from '../unit/merging/workshop.mjs';

const write = (content) => [call('read_file', { path: 'a.txt' }), call('write_file', { path: 'a.txt', content })];

function script({ step, mail }) {
  const [, task_id, revision] = /(task-\d+) is yours.*revision (\d+)/.exec(mail.at(-1)?.content) ?? [];
  if (step === 0) return write('team\n');
  if (!task_id) return 'I can do no more.';
  return [...write('both\n'), call('team_task_update', { task_id, expected_revision: +revision, action: 'complete' })];
}

test('the user chooses the check, overrules a hook, retries the final check, and has a conflict of theirs resolved', async () => {
  const [database, finished] = [notebook(), notebook()];
  const isUp = `test -e ${database.path} || { echo no database; exit 1; }`;
  const editor = await openEditor({
    files: { 'a.txt': 'a\n', 'package.json': JSON.stringify({ scripts: { test: isUp } }) },
    prepare: initRepository,
    script,
    settings: { 'muster.hooks': { taskCompleted: isUp, teamFinished: `cat >> ${finished.path}` } },
  });
  await editor.palette('Muster: Show Team');
  await editor.chat('@team change a.txt');
  await editor.replyAction('Choose…');
  await editor.quickInput.getByRole('button', { name: 'OK' }).click();

  await editor.rows('Nobody is working').waitFor();
  await editor.rowMenu('Show Check Output', 'back: check failed');
  await editor.page.locator('.view-line', { hasText: /^no\sdatabase$/ }).waitFor();
  const byProgram = editor.command('muster.acceptAnyway', { task: 'task-1' });
  await editor.dialogAction('Cancel', 'Accept task-1 anyway?');
  expect((await byProgram).error.code).toBe('CANCELLED');
  await editor.rowAction('Accept Anyway', 'back: check failed');
  await editor.rows('The whole change fails its check').waitFor();
  expect(finished.lines()).toEqual([]);
  database.open();
  await editor.rowAction('Retry', 'The whole change fails its check');
  await expect
    .poll(() => finished.lines().map((line) => JSON.parse(line)))
    .toMatchObject([{ goal: 'change a.txt', verdict: { outcome: 'passed' } }]);

  await editor.write('a.txt', 'mine\n');
  await editor.rowAction('Apply to Workspace', '1 file changed');
  await editor.notificationAction('Have the Team Resolve It', 'Your own edits conflict with the change in: a.txt');
  await editor.rowWith('Save Report', 'Bring the change up to date').waitFor();
  expect(await editor.read('a.txt')).toBe('mine\n');
  await editor.rowAction('Apply to Workspace', '1 file changed');
  await expect.poll(() => editor.read('a.txt')).toBe('both\n');
});
