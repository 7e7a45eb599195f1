import { expect, test } from 'vitest';
import { call, sharedEditor } from '../support/editor/index.mjs';

const editorWith = sharedEditor({
  files: { 'notes.txt': 'first\nsecond\n', 'code.txt': 'one\ntwo\nthree\n' },
  settings: { 'muster.budget.requests': 40 },
  models: ['model', 'claude-sonnet-4', 'claude-sonnet-4.5', 'gpt-2', 'gpt-10'].map((id) => ({ id })),
});

async function ask(editor, text) {
  await editor.chat(text);
  return editor.finishedReply();
}

test('slash commands run a team, and none of them costs a model request', async () => {
  const editor = await editorWith();
  expect(await ask(editor, '@team /status')).toContain('No team is running');
  expect(await ask(editor, '@team /create Release crew')).toContain('Created Release crew');
  expect(await ask(editor, '@team /spawn ann')).toContain('ann runs on scripted/model and is idle');
  expect(await ask(editor, '@team /spawn a/b')).toContain('Use 1 to 64 letters');
  expect(await ask(editor, '@team /pause')).toContain('Release crew is paused');
  expect(await ask(editor, '@team /send anne hello')).toContain('The members are: lead, ann');
  expect(await ask(editor, '@team /send Ann: look at <b>[this](command:x)</b>')).toContain('Queued for ann');
  expect(await ask(editor, '@team /broadcast good morning')).toContain('Sent to lead, ann');
  await editor.chat('@team /inbox ann');
  await editor.reply(/<b>\[this\]\(command:x\)<\/b>[^]*good.morning/).waitFor();
  await editor.callTool('team_task_create', { subject: 'a | b *c*' });
  expect(await ask(editor, '@team /tasks')).toMatch(/task-1\s+a \| b \*c\*\s+unassigned\s+ready/);
  expect(await ask(editor, '@team /status')).toMatch(/Release crew is paused: 0 of 1 tasks[^]*ann\s+idle/);
  expect(editor.model.requests).toEqual([]);

  await ask(editor, '@team /resume');
  const { mail } = await editor.model.request(({ member }) => member === 'ann');
  expect(mail.map(({ from }) => from)).toEqual(['user', 'user']);
  await editor.chat('@team /shutdown');
  await editor.dialogAction('Shut Down', 'Its work is not finished');
  expect(await editor.finishedReply()).toContain('Release crew is archived');
  expect((await editor.callTool('list_teammates')).error.code).toBe('NO_TEAM');
});

test('a goal keeps its attachments, ends with a report, and a second goal continues the team', async () => {
  const script = ({ member, step, mail, results }) => {
    if (member === 'scout') return step === 0 ? call('read_goal') : JSON.stringify(results[0].value.attachments);
    if (mail.some(({ content }) => content === 'summarise the notes'))
      return call('spawn_teammate', { name: 'scout', prompt: 'Read.' });
    return mail.length === 0 ? 'Asked the scout.' : `# Report ${mail[0].from}`;
  };
  const editor = await editorWith(script);
  await editor.evaluate(async ({ vscode }) => {
    const [notes, code] = ['notes.txt', 'code.txt'].map((name) =>
      vscode.Uri.joinPath(vscode.workspace.workspaceFolders[0].uri, name),
    );
    const problem = new vscode.Diagnostic(new vscode.Range(2, 0, 2, 5), 'three is odd');
    vscode.languages.createDiagnosticCollection().set(code, [problem]);
    await vscode.commands.executeCommand('workbench.action.chat.open', { attachFiles: [notes] });
    await vscode.window.showTextDocument(code, { selection: new vscode.Range(1, 0, 1, 3) });
    await vscode.commands.executeCommand('workbench.action.chat.attachSelection');
  });
  // The editor adds Problems to this list some seconds after it has started.
  async function attachable() {
    await editor.command('workbench.action.closeQuickOpen');
    await editor.page.getByRole('button', { name: /^Add Context/ }).click();
    await editor.quickInput.getByText('Open Editors').waitFor();
    return editor.quickInput.innerText();
  }
  await expect.poll(attachable).toContain('Problems');
  await editor.pick('Problems');
  await editor.pick('three is odd');

  const reply = await ask(editor, '@team summarise the notes');
  expect(reply).toContain(
    'The lead runs on scripted/model. The team pauses after 40 requests for this goal, and each request may be billed.',
  );
  expect(reply).toContain('Report scout');
  const { attachments } = (await editor.model.request(({ results }) => results[0]?.name === 'read_goal')).results[0]
    .value;
  expect(attachments).toEqual(
    expect.arrayContaining([
      { name: 'notes.txt', content: 'first\nsecond\n' },
      { name: 'code.txt:2-2', content: 'two' },
      { name: 'Problems', content: 'code.txt:3: Error: three is odd' },
    ]),
  );
  await editor.reply().getByRole('button', { name: 'Open Report' }).click();
  await expect
    .poll(() => editor.evaluate(({ vscode }) => vscode.window.activeTextEditor?.document.getText()))
    .toBe('# Report scout\n');
  await editor.reply().getByRole('button', { name: 'Save Report' }).click();
  expect(await editor.read(await editor.acceptSave())).toBe('# Report scout\n');

  expect(await ask(editor, '@team and once more')).toMatch(/Report user[^]*Finished, with 1 of 40 requests/);
  expect(editor.model.requests.at(-1).allMail[0].content).toBe('summarise the notes');
  await ask(editor, '@team /new something else');
  expect(editor.model.requests.at(-1).allMail.map(({ content }) => content)).toEqual(['something else']);
});

test('plain phrasing reaches the lead as typed, and its calls do what was asked', async () => {
  const understood = {
    'create a team called docs using sonnet': call('team_create', { team_name: 'docs', default_model: 'sonnet' }),
    'spawn rev to check the README, on gpt with high thinking': call('spawn_teammate', {
      name: 'rev',
      prompt: 'Check the README.',
      model: 'gpt',
      thinking: 'high',
    }),
    'add a writer': call('spawn_teammate', { name: 'writer' }),
    'tell writer to wait': call('send_message', { recipient: 'writer', content: 'Wait.' }),
    'tell everyone to use tabs': call('broadcast_message', { content: 'Use tabs.' }),
    "what is in writer's inbox?": call('read_inbox', { agent_name: 'writer' }),
  };
  const script = ({ member, mail, results }) => {
    if (member !== 'lead') return 'Noted.';
    const inbox = results.find(({ name }) => name === 'read_inbox')?.value.messages;
    return (
      understood[mail.findLast(({ from }) => from === 'user')?.content] ??
      inbox?.map(({ content }) => content).join(' + ') ??
      'Done.'
    );
  };
  const editor = await editorWith(script);
  let reply;
  for (const phrase of Object.keys(understood)) reply = await ask(editor, `@team ${phrase}`);

  expect(reply).toContain('Wait. + Use tabs.');
  const used = new Set(editor.model.requests.map(({ member, model }) => `${member} ${model.split('/').at(-1)}`));
  expect([...used].sort()).toEqual(['lead model', 'rev gpt-10', 'writer claude-sonnet-4.5']);
  expect(await ask(editor, '@team /status')).toMatch(
    /docs is active[^]*scripted\/gpt-10, thinking high \(not applied\)/,
  );
});

test('a long command is in view to its end, as text, and one click allows it', async () => {
  const command = `echo '${'long'.repeat(40)} \`a\` *b* <i>c</i>'\n\ntouch allowed`;
  const editor = await editorWith(({ step }) => (step === 0 ? call('run_command', { command }) : 'Done.'));
  await editor.chat('@team run it');
  await editor.reply(/touch.allowed/).waitFor();
  const quote = editor.reply().locator('blockquote');
  expect((await quote.locator('code').allTextContents()).map((line) => line.trim())).toEqual(command.split('\n'));
  expect(await quote.evaluate(({ scrollWidth, clientWidth }) => scrollWidth - clientWidth)).toBe(0);
  await editor.replyAction('Allow');
  await expect.poll(() => editor.read('allowed')).toBe('');
  await editor.finishedReply();
});

test('cancelling a reply interrupts the lead and offers Pause, and a reload interrupts nobody', async () => {
  const script = ({ member, step }) =>
    member === 'lead' && step === 0 ? call('spawn_teammate', { name: 'ann', prompt: 'Go.' }) : 'Done.';
  const editor = await editorWith(script);
  const statuses = async () => (await editor.callTool('list_teammates')).value.members.map(({ status }) => status);
  const lead = editor.model.hold(({ member, step }) => member === 'lead' && step === 1);
  const ann = editor.model.hold(({ member }) => member === 'ann');
  await editor.chat('@team work');
  await Promise.all([lead.reached, ann.reached]);
  await editor.reload();
  await editor.notification('unfinished work').waitFor();
  expect(await statuses()).toEqual(['waiting', 'waiting']);

  await editor.chat('@team /resume');
  await expect.poll(statuses).toEqual(['working', 'working']);
  await editor.reply(/Chat.does.not.send.anything[^]*Pause.Team[^]*Open.Team.Page/).waitFor();
  await editor.command('workbench.action.chat.cancel');
  await editor.notificationAction('Pause Team', 'The lead is interrupted');
  expect(await statuses()).toEqual(['idle', 'working']);

  await expect
    .poll(() => editor.evaluate(async ({ muster }) => (await (await muster.teams())[0].info()).status))
    .toBe('paused');
  lead.release();
  ann.release();
  await editor.palette('Muster: Resume Team');
  await editor.notification('has finished its goal').waitFor();
});
