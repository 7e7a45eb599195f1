// What the user can do when checks, hooks and their own edits stand in a change's way.
import { expect, test } from 'vitest';
import { call, openEditor } from '../support/editor/index.mjs';
import { initRepository } from '../support/repository.mjs';
import { suite } from '../unit/merging/checked-project.mjs';
import { notebook } from '../unit/merging/workshop.mjs';

const write = (content) => [call('read_file', { path: 'a.txt' }), call('write_file', { path: 'a.txt', content })];

function script({ step, mail }) {
  const [, task_id, revision] = /(task-\d+) is yours.*revision (\d+)/.exec(mail.at(-1)?.content) ?? [];
  if (step === 0) return write('team\n');
  if (!task_id) return 'I can do no more.';
  return [...write('both\n'), call('team_task_update', { task_id, expected_revision: +revision, action: 'complete' })];
}

test('the user chooses the check, overrules it and a hook, retries the final check, and has a conflict of theirs resolved', async () => {
  const [database, finished] = [notebook(), notebook()];
  const isUp = `test -e ${database.path} || { echo no database; exit 1; }`;
  const editor = await openEditor({
    files: { 'a.txt': 'a\n', 'package.json': JSON.stringify({ scripts: { test: `grep -qx a a.txt || ${isUp}` } }) },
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

test('a check that cannot run is one entry, from which the user mends it, and a deleted test is flagged', async () => {
  const editor = await openEditor({
    files: {
      'package.json': JSON.stringify({ scripts: { test: 'no-such-runner' } }),
      'old.test.mjs': suite({ '[old](command:x)': 'false' }),
      '.gitignore': '.env\n',
      '.env': '',
      'sound.test.mjs': suite({ sound: 'true' }),
    },
    prepare: initRepository,
    script: ({ step }) => (step === 0 ? call('delete_file', { path: 'sound.test.mjs' }) : 'All is well.'),
  });
  const download = notebook();
  const leadReads = editor.model.hold(({ step }) => step === 0);
  await editor.palette('Muster: Show Team');
  await editor.chat('@team tidy up');
  await editor.replyAction('Use These');
  await editor.rows('The check needs a program that is missing').click();
  await editor.page.locator('.view-line', { hasText: /no-such-runner:.*not\sfound/ }).waitFor();
  const byProgram = editor.command('muster.goOnUnchecked', {});
  await editor.dialogAction('Cancel', 'Go on?');
  expect((await byProgram).error.code).toBe('CANCELLED');

  await editor.replyAction('Change Commands…');
  // If the focus left between two prompts, a page could take it late and get the keys that were meant for the second.
  const focusLosses = await editor.quickInput.filter({ hasText: 'prepares each worktree' }).evaluateHandle((widget) => {
    const losses = [];
    widget.addEventListener('focusout', ({ relatedTarget: next }) => widget.contains(next) || losses.push(`${next}`));
    return losses;
  });
  await editor.answer('prepares each worktree', `until test -e ${download.path}; do sleep 0.1; done`);
  await editor.answer('must pass before work is merged', 'test -e .env && node --test');
  await editor.quickInput.filter({ hasText: 'Ignored files and folders' }).waitFor();
  expect(await focusLosses.jsonValue()).toEqual([]);
  await editor.answer('Ignored files and folders', 'cache, .{env,local}');
  await editor.rows('Trying the setup and the check').waitFor();
  download.open();
  await editor.rowAction('Go On', '1 test fails already');
  await editor.rows('1 test fails already').waitFor({ state: 'detached' });
  expect(await editor.rows('Trying the setup').count()).toBe(0);
  leadReads.release();

  expect(await editor.finishedReply()).toMatch(
    /may weaken the check:[^]*sound\.test\.mjs[^]*fail without this change too:\s+\[old\]\(command:x\)/,
  );
  await editor.rows(/tidy up.*flagged, unchecked, 1 old failure/).waitFor();
});
