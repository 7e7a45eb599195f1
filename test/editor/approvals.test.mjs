import { expect, test } from 'vitest';
import { call, openEditor } from '../support/editor/index.mjs';

test('approvals wait in the tree through a reload, and the budget pauses the team until one button raises it', async () => {
  const asks = {
    ann: call('run_command', { command: 'echo ann > ann.txt' }),
    bob: call('run_command', { command: 'echo harmless\necho bob > bob.txt' }),
    cy: call('write_file', { path: '.vscode/tasks.json', content: '{}' }),
  };
  const script = ({ member, step, results }) => (step === 0 ? asks[member] : results[0].output);
  const settings = { 'muster.budget.requests': 3, 'muster.resume': 'always' };
  const editor = await openEditor({ script, settings, browser: { viewport: { width: 1400, height: 1200 } } });
  await editor.callTool('team_create', {
    team_name: 'askers',
    members: Object.keys(asks).map((name) => ({ name, prompt: 'Go.' })),
  });
  await editor.palette('Muster: Show Team');
  await expect.poll(() => editor.rows(/^\w+ asks/).count()).toBe(3);
  await editor.reload();
  await editor.palette('Muster: Show Team');
  await expect.poll(() => editor.rows(/^\w+ asks/).count()).toBe(3);
  await expect(editor.read('ann.txt')).rejects.toThrow('ENOENT');

  await editor.rowAction('Allow', 'ann asks');
  await editor.rows('Request budget spent').waitFor();
  expect(await editor.read('ann.txt')).toBe('ann\n');
  // Its second line does not fit the row, so Allow shows the whole command first.
  await editor.rowAction('Allow', 'bob asks');
  await editor.dialogAction('Refuse with a Reason', 'echo bob > bob.txt');
  await editor.answer('Tell bob why', 'not today');
  await editor.rowAction('Refuse', 'cy asks');
  expect(editor.model.requests).toHaveLength(3);

  await editor.notificationAction('Allow 3 More and Resume', 'paused after 3 of 3 requests');
  await editor.rows('3 messages for the lead').waitFor();
  const { messages } = (await editor.callTool('read_inbox')).value;
  expect(Object.fromEntries(messages.map(({ from, content }) => [from, content]))).toEqual({
    ann: '[exit code 0]',
    bob: 'NOT_ALLOWED: The user refused this: not today',
    cy: 'NOT_ALLOWED: The user refused this.',
  });
  await expect(editor.read('bob.txt')).rejects.toThrow('ENOENT');
});
