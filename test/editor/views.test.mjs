import { expect, test } from 'vitest';
import { call, sharedEditor } from '../support/editor/index.mjs';

const editorWith = sharedEditor({
  settings: { 'muster.permissions': 'auto' },
  browser: { viewport: { width: 1400, height: 1200 } },
});

test('the palette and the tree staff a team, run its board and stop its members', async () => {
  const editor = await editorWith();
  const working = editor.model.hold();
  const task = async (id) => (await editor.callTool('team_task_get', { task_id: id })).value.task;
  await editor.palette('Muster: Show Team');
  await editor.palette('Muster: Create Empty Team');
  await editor.answer('A name for the team', 'crew');
  await editor.rowAction('Spawn Teammate', 'Members');
  await editor.answer('Its name', 'ann');
  await editor.answer('Its first message', '');
  await editor.rows(/^ann.*idle/).waitFor();

  await editor.rowAction('Add Task', 'Tasks');
  await editor.answer('What is to be done', 'Write the parser');
  await editor.pick('ann');
  await editor.rows(/^ann.*task-1 · .*thinking/).waitFor();
  await editor.callTool('team_task_create', { subject: 'Test the parser', blocked_by: ['task-1'] });
  await editor.rows(/Test the parser.*unassigned · blocked by task-1/).waitFor();
  await editor.palette('Muster: Complete Task');
  await editor.pick('Test the parser');
  await editor.notification('task-2 waits for task-1').waitFor();

  await editor.rowAction('Interrupt Member', /^ann/);
  await editor.rows(/^ann.*task-1 · idle/).waitFor();
  await editor.rowMenu('Stop Teammate', /^ann/);
  await editor.rows(/Write the parser.*first free teammate/).waitFor();
  await editor.rowAction('Bring Teammate Back', /^ann/);
  await editor.rows(/^ann.*task-1 · .*thinking/).waitFor();
  await editor.rowMenu('Complete Task', 'Write the parser');
  await editor.rowAction('Assign Task', 'Test the parser');
  await editor.pick('The first free teammate');
  await expect.poll(() => task('task-2')).toMatchObject({ owner: 'anyone', ready: true });
  await editor.rowMenu('Delete Task', 'Test the parser');
  await editor.rows('1 of 1 completed').waitFor();
  working.release();

  await editor.palette('Muster: Show Tasks');
  await editor.page.getByRole('tab', { name: /Preview Tasks/ }).waitFor();
  expect((await editor.command('muster.shutdownTeam', 'an id')).error.code).toBe('INVALID_ARGUMENT');
  await editor.command('notifications.clearAll');
  await editor.palette('Muster: Shut Down Team');
  await editor.notification('crew is archived').waitFor();
  expect(await editor.log()).toContain('crew: task-changed task-1 completed');
});

test("a member's terminal shows its work live, keeps a half-typed line, and sends what is typed as mail", async () => {
  const go = {};
  const finishing = new Promise((resolve) => (go.finish = resolve));
  const script = async ({ step, mail }, { stream }) => {
    if (step === 0) {
      stream('Let me look.\nHalf a li');
      await finishing;
      return ['ne \x1b]0;hijacked\x07', call('run_command', { command: 'echo printed; exit 3' })];
    }
    return mail.length > 0 ? `You said: ${mail[0].content}` : 'Finished.';
  };
  const editor = await editorWith(script);
  await editor.callTool('team_create', { team_name: 'crew', members: [{ name: 'ann' }] });
  await editor.palette('Muster: Open Member in Terminal');
  await editor.pick('ann');
  await editor.terminal('idle').waitFor();
  await editor.page.keyboard.type('half typed');
  await editor.callTool('send_message', { recipient: 'ann', content: 'Start now.' });
  await editor.terminal(/Half.a.li/).waitFor();
  go.finish();
  await editor.terminal(/Finished[^]*idle/).waitFor();

  expect((await editor.terminalText()).split('\n').slice(1).filter(Boolean)).toEqual([
    '✉ from lead',
    '  Start now.',
    'Let me look.',
    'Half a line \\u{1b}]0;hijacked\\u{7}',
    '● run_command echo printed; exit 3',
    '  printed',
    '  [exit code 3]',
    'Finished.',
    '── idle · scripted/model',
    '› half typed',
  ]);
  await editor.typeInTerminal(' and done');
  await editor.terminal(/You.said:.half.typed.and.done/).waitFor();
  expect(await editor.evaluate(({ vscode }) => vscode.window.terminals.map(({ name }) => name))).toEqual(['crew: ann']);
});
