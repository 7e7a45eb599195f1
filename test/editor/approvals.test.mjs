import { expect, test } from 'vitest';
import { call, providerError, sharedEditor } from '../support/editor/index.mjs';
import { usage } from '../support/script.mjs';

const models = [{ id: 'model' }, { id: 'spare' }];
const editorWith = sharedEditor({
  files: { 'notes.txt': 'one\ntwo\nthree\n' },
  settings: { 'muster.resume': 'always', 'muster.permissions': 'ask' },
  models,
  browser: { viewport: { width: 1400, height: 1200 } },
});

const run = (command) => call('run_command', { command });
const reports = async (editor) =>
  Object.fromEntries((await editor.callTool('read_inbox')).value.messages.map(({ from, content }) => [from, content]));

/** Each member makes its call, and reports the result. */
async function askers(asks) {
  const editor = await editorWith(({ member, step, results }) => (step === 0 ? asks[member] : results[0].output));
  const members = Object.keys(asks).map((name) => ({ name, prompt: 'Go.' }));
  await editor.callTool('team_create', { team_name: 'askers', default_model: 'scripted/model', members });
  await editor.palette('Muster: Show Team');
  await expect.poll(() => editor.rows(/^\w+ asks/).count()).toBe(members.length);
  return editor;
}

test('requests wait in the tree and the inbox through a reload, and only the user answers them', async () => {
  const editor = await askers({
    ann: run('echo ann > ann.txt'),
    bob: run('echo harmless\necho bob > bob.txt'),
    cy: call('edit_file', { path: 'notes.txt', old_text: 'two', new_text: '<b>2</b>' }),
    di: call('write_file', { path: '.vscode/tasks.json', content: '{}' }),
  });
  await editor.reload();
  await editor.palette('Muster: Show Team');
  await expect.poll(() => editor.rows(/^\w+ asks/).count()).toBe(4);
  await editor.page.getByRole('tab', { name: /4 things waiting for you/ }).waitFor();
  const inbox = editor.webview();
  const item = (name) => inbox.locator('.queue article', { hasText: `${name} asks` });
  expect(await item('cy').locator('.added').innerText()).toBe('+<b>2</b>');

  const byProgram = editor.command('muster.allow', { approval: 'approval-1', proof: 'guessed' });
  await editor.dialogAction('Cancel', 'to run this command?');
  await byProgram;
  await expect(editor.read('ann.txt')).rejects.toThrow('ENOENT');

  await item('ann').getByText('Allow', { exact: true }).click();
  await expect.poll(() => editor.read('ann.txt')).toBe('ann\n');
  // Its second line does not fit the row, so Allow shows the whole command first.
  await editor.rowAction('Allow', 'bob asks');
  await editor.dialogAction('Refuse with a Reason', 'echo bob > bob.txt');
  await editor.answer('Tell bob why', 'not today');
  await item('bob').waitFor({ state: 'detached' });
  await editor.answerApproval('Refuse', 'tasks.json');
  await item('cy').getByText('Show Diff').click();
  await editor.diffLine('<b>2</b>').waitFor();
  await editor.quickInput.getByText('Allow cy to make this edit?').waitFor();
  // An answer elsewhere takes the diff and its question away.
  await item('cy').getByText('Allow', { exact: true }).click();
  await editor.page.getByRole('tab', { name: /cy asks/ }).waitFor({ state: 'detached' });
  await editor.quickInput.waitFor({ state: 'hidden' });

  await editor.rows('4 messages for the lead').waitFor();
  expect(await reports(editor)).toEqual({
    ann: '[exit code 0]',
    bob: 'NOT_ALLOWED: The user refused this: not today',
    cy: expect.stringMatching(/^Done: edit notes.txt, at line/),
    di: 'NOT_ALLOWED: The user refused this.',
  });
  await expect(editor.read('bob.txt')).rejects.toThrow('ENOENT');
});

test('Always Allow stores a prefix as the user has edited it, and answers the requests that it matches', async () => {
  const editor = await askers({
    ann: run('echo one two'),
    bob: run('echo one three | wc -w'),
    cy: run('echo one && touch more'),
    di: call('write_file', { path: 'src/deep/a.txt', content: 'a' }),
  });
  const press = (name, button) =>
    editor
      .webview()
      .locator('.queue article', { hasText: `${name} asks` })
      .getByText(button)
      .click();
  await press('ann', 'Always Allow…');
  await editor.answer('Commands that begin', 'curl');
  await editor.quickInput.getByText('Enter the first words').waitFor();
  await editor.answer('Always Allow', 'echo one');
  await expect.poll(() => editor.rows(/^\w+ asks/).count()).toBe(2);
  await press('di', 'Always Allow…');
  await editor.answer('Edits to this file or folder', './src/');
  await expect.poll(() => editor.rows(/^\w+ asks/).allInnerTexts()).toEqual([expect.stringContaining('touch more')]);
  await expect.poll(() => editor.read('src/deep/a.txt')).toBe('a');

  await editor.palette('Muster: Manage Saved Answers');
  await editor.pick('echo one');
  await editor.quickInput.getByRole('button', { name: 'OK' }).click();
  await editor.quickInput.waitFor({ state: 'hidden' });
  editor.model.script = ({ step }) =>
    step === 0 ? [call('write_file', { path: 'src/b', content: '' }), run('echo one')] : '';
  await editor.callTool('spawn_teammate', { name: 'ed', prompt: 'Go.' });
  await editor.rows(/^ed asks.*echo one/).waitFor();
});

test('a plan is rejected and approved in chat and the tree, and a budget warns, pauses and is raised', async () => {
  function script({ member, step, mail }) {
    if (member === 'lead')
      return step > 0 ? 'Staffed.' : call('spawn_teammate', { name: 'ann', plan_mode_required: true, prompt: 'Go.' });
    const news = mail.at(-1)?.content;
    if (news === undefined) return 'Sent.';
    return news.includes('approved') ? 'Carried out.' : call('submit_plan', { plan: `# Plan\n\nAfter: ${news}` });
  }
  const editor = await editorWith((seen) => [script(seen), usage(1000, 10)]);
  await editor.configure('muster.budget.requests', 5);
  await editor.configure('muster.prices', { 'scripted/model': { request: 0.04 } });
  await editor.chat('@team plan it');
  await editor.reply('ann asks you to approve its plan').waitFor();
  await editor.reply('The team has used 4 of 5 requests').waitFor();
  await editor.palette('Muster: Show Team');
  await editor.rows(/^4 of 5 requests.*4,040 tokens · about \$0\.16/).waitFor();
  await editor.replyAction('Reject…');
  await editor.answer('Tell ann why', 'Smaller.');

  await editor.rows('Budget spent').waitFor();
  await editor.notificationAction('Allow Another 5 requests', 'paused after 5 of 5 requests');
  await editor.rows(/^6 of 10 requests/).waitFor();
  await editor.configure('muster.budget.requests', 1);
  await editor.rows(/^ann asks.*rejected/).click();
  await editor.page.getByRole('tab', { name: /Plan of ann/ }).waitFor();
  await editor.pick('Approve');
  await editor.page.getByRole('tab', { name: /Plan of ann/ }).waitFor({ state: 'detached' });
  await editor.rows('Budget spent').waitFor();
  await editor.configure('muster.budget.requests');
  await editor.notification('has finished its goal').waitFor();
  expect(editor.model.requests.findLast(({ member }) => member === 'ann').tools).toContain('write_file');
});

test('a spent quota pauses the team until it is moved to another model, and a loop is held until it is let go', async () => {
  const editor = await editorWith(({ model, step }) => {
    if (model === 'scripted/model' && step === 1) throw providerError('ChatQuotaExceeded');
    return step < 5 ? call('read_file', { path: 'nowhere' }) : 'Gave up.';
  });
  const members = [{ name: 'ann', model: 'scripted/model', prompt: 'Go.' }];
  await editor.callTool('team_create', { team_name: 'movers', members });
  await editor.palette('Muster: Show Team');
  await editor.notificationAction('Change Model…', 'quota');
  await editor.pick('spare');
  await editor.rows('ann is paused because it is repeating itself').waitFor();
  await editor.rowAction('Let It Go On', 'ann is paused because');
  await editor.rows('1 message for the lead').waitFor();
  expect(editor.model.requests.at(-1)).toMatchObject({ model: 'scripted/spare', step: 5 });
});

test("a member waits for a model that comes late, and a repository's wider settings wait for the user", async () => {
  const editor = await editorWith(({ step }) => (step % 2 === 0 ? run('touch ran') : 'Done.'));
  await editor.callTool('team_create', { team_name: 'guests', members: [{ name: 'ann', model: 'scripted/spare' }] });
  await editor.palette('Muster: Show Team');
  async function setInRepository(value) {
    await editor.write('.vscode/settings.json', `{\n  // ours\n  "muster.permissions": "${value}",\n}`);
    const read = ({ vscode }) => vscode.workspace.getConfiguration('muster').get('permissions');
    await expect.poll(() => editor.evaluate(read)).toBe(value);
  }
  await setInRepository('edit');
  await editor.offerModels([]);
  await editor.callTool('send_message', { recipient: 'ann', content: 'Go.' });
  await editor.rows(/^ann.*waiting for its model/).waitFor();
  await editor.offerModels(models);

  await editor.rows("Use the repository's settings?").click();
  await editor.dialog('muster.permissions').waitFor();
  await editor.dialogAction('Ignore Them', 'muster.permissions: "edit"');
  await editor.rows(/^ann asks/).waitFor();
  await setInRepository('auto');
  await editor.answerApproval('Refuse', 'touch ran');
  await editor.rows("Use the repository's settings?").click();
  await editor.dialogAction('Use Them', 'muster.permissions: "auto"');
  await editor.rows('1 message for the lead').waitFor();
  await editor.callTool('send_message', { recipient: 'ann', content: 'Again.' });
  await expect.poll(() => editor.read('ran')).toBe('');
});
