// A goal that an agent in Chat hands over, from its confirmation to an Apply of part of it.
import { expect, test } from 'vitest';
import { call, openEditor } from '../support/editor/index.mjs';
import { filesOf, initRepository } from '../support/repository.mjs';

const run = (command) => call('run_command', { command });
function script({ step, allMail }) {
  if (step === 0) return run('printf "alpha\\nbeta\\ngamma\\n" > list.txt');
  if (step !== 2) return 'Done.';
  const mail = allMail.map(({ content }) => content).join('\n');
  const [, revision] = /^task-1.*\(revision (\d+)\)/m.exec(mail);
  return [
    run('printf "top\\nmore\\nalpha\\nbeta\\ngamma\\n" > list.txt; echo needs list > user.txt'),
    call('team_task_update', {
      task_id: 'task-1',
      expected_revision: Number(revision),
      action: 'complete',
      result: 'Done.',
    }),
  ];
}

test('a handed goal is confirmed and followed, its diff and comments follow the change, and a part is checked', async () => {
  const editor = await openEditor({
    files: { 'a.txt': 'a\n' },
    prepare: initRepository,
    script,
    settings: {
      'muster.permissions': 'auto',
      'muster.check': 'test ! -e user.txt || test -e list.txt',
      'muster.review': 'off',
    },
  });
  const invoke = (name, input) =>
    editor.evaluate(
      async ({ vscode }, given) =>
        JSON.parse((await vscode.lm.invokeTool(given.name, { input: given.input })).content[0].value),
      { name, input },
    );
  async function palette() {
    await editor.openPalette('Muster: ');
    await editor.quickInput.getByText('Start Team').waitFor();
    const titles = await editor.quickInput.locator('.monaco-list-row .label-name').allTextContents();
    await editor.page.keyboard.press('Escape');
    return titles.join();
  }
  expect(await palette()).not.toMatch(/Pause Team|Apply|Add Task/);

  expect((await invoke('muster_start_goal', { goal: ' ' })).error.message).toContain('Call muster_start_goal again');
  const declined = invoke('muster_start_goal', { goal: 'write a list' }).catch(() => 'declined');
  await editor.dialogAction('Cancel', 'write a list');
  expect([await declined, editor.model.requests]).toEqual(['declined', []]);
  const starting = invoke('muster_start_goal', { goal: 'write a list' });
  await editor.dialog('may be billed').waitFor();
  await editor.dialogAction('Yes', 'may be billed');
  const { team } = (await starting).value;
  expect((await invoke('muster_goal_status', { team })).value).toMatchObject({
    status: 'done',
    outcome: 'passed',
    files: ['list.txt'],
  });

  await editor.palette('Muster: Review Changes');
  await editor.comment(editor.diffLine('beta'), 'Add a top.', 'Send to Owner');
  await expect.poll(() => editor.diffFiles(), { timeout: 60_000 }).toEqual(['list.txt', 'user.txt']);
  async function expectCommentUnderBeta() {
    const topOf = async (locator) => (await locator.boundingBox()).y;
    await editor.diffLine('more').waitFor();
    await editor.commentThread('Add a top.').waitFor();
    await expect
      .poll(async () => {
        const tops = await Promise.all(
          [editor.diffLine('beta'), editor.commentThread('Add a top.'), editor.diffLine('gamma')].map(topOf),
        );
        return tops[0] < tops[1] && tops[1] < tops[2];
      })
      .toBe(true);
  }
  await expectCommentUnderBeta();
  await invoke('muster_goal_status', { team });
  await editor.reload();
  await expectCommentUnderBeta();

  const refused = editor.command('muster.applyChanges', { team, files: ['user.txt'] });
  await editor.dialog('The check failed').waitFor();
  await editor.dialogAction('Cancel', 'The check failed');
  expect((await refused).error.code).toBe('CANCELLED');
  expect((await editor.command('muster.applyChanges', { team, files: ['none'] })).error.code).toBe('NOT_FOUND');
  const applied = editor.command('muster.applyChanges', { team, files: ['list.txt'] });
  await editor.dialogAction('Apply', 'no longer the one that you saw');
  await applied;
  await editor.command('notifications.showList');
  await editor.notification('The check passed').waitFor();
  expect(Object.keys(filesOf(editor.folder))).toEqual(['a.txt', 'list.txt']);
  await expect.poll(() => editor.diffFiles()).toEqual(['user.txt']);
});

test('the notification of a finished change goes when the change is applied', async () => {
  const editor = await openEditor({
    files: { 'a.txt': 'a\n' },
    prepare: initRepository,
    script,
    settings: { 'muster.permissions': 'auto', 'muster.check': 'true' },
  });
  await editor.command('muster.startTeam', 'write a list');
  const finished = editor.notification('has finished its goal');
  await finished.waitFor();
  await editor.command('muster.applyChanges');
  await editor.command('notifications.showList');
  await editor.notification('Applied').waitFor();
  await expect.poll(() => finished.count(), { timeout: 10_000 }).toBe(0);
});
