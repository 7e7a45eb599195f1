// What other editor tests take for granted.
import { expect, test } from 'vitest';
import { sharedEditor, providerError } from '../support/editor/index.mjs';

const editorWith = sharedEditor({ models: [{ id: 'one' }], settings: { 'muster.maxRunning': 2 } });

/** Runs in the extension host. Gives the reply's text, or the error that a caller of `vscode.lm` meets. */
async function ask({ vscode }, { withStrayText = false } = {}) {
  const { LanguageModelChatMessage: Message, LanguageModelTextPart, LanguageModelToolResultPart } = vscode;
  const [model] = await vscode.lm.selectChatModels({ vendor: 'scripted' });
  const messages = [Message.User('Your name is probe.')];
  if (withStrayText)
    messages.push(Message.User([new LanguageModelToolResultPart('1', []), new LanguageModelTextPart('and mail')]));
  try {
    let text = '';
    for await (const piece of (await model.sendRequest(messages)).text) text += piece;
    return text;
  } catch ({ name, code, message }) {
    return { name, code, message };
  }
}

test('the scripted model answers, fails and refuses as a provider does', async () => {
  const editor = await editorWith();
  const names = ({ vscode }) => vscode.lm.selectChatModels().then((all) => all.map(({ name }) => name));
  expect(await editor.evaluate(names)).toEqual(['one (scripted)']);

  editor.model.script = ({ member }, { stream }) => (stream('Hello, '), member);
  expect(await editor.evaluate(ask)).toBe('Hello, probe');
  editor.model.script = () => Promise.reject(providerError('ChatRateLimited'));
  expect(await editor.evaluate(ask)).toMatchObject({ name: 'ChatRateLimited' });
  editor.model.script = () => Promise.reject(providerError('Blocked'));
  expect(await editor.evaluate(ask)).toMatchObject({ code: 'Blocked' });

  await editor.evaluate(ask, { withStrayText: true });
  expect(editor.model.invalid.splice(0)).toEqual(['Invalid request: tool results come with nothing else']);

  await editor.offerModels([]);
  expect(await editor.evaluate(names)).toEqual([]);
  await editor.offerModels([{ id: 'one' }]);
});

test('a test can work the widgets', async () => {
  const editor = await editorWith();
  expect(await editor.evaluate(({ vscode }) => vscode.workspace.getConfiguration('muster').maxRunning)).toBe(2);

  const answers = editor.evaluate(async ({ vscode: { window } }) => [
    await window.showInformationMessage('A note', 'No', 'Yes'),
    await window.showWarningMessage('A question', { modal: true }, 'Go On'),
    await window.showQuickPick(['first', 'second']),
    await window.showInputBox({ prompt: 'A name' }),
  ]);
  await editor.notificationAction('Yes', 'A note');
  await editor.dialogAction('Go On', 'A question');
  await editor.pick('second');
  await editor.answer('A name', 'typed');
  expect(await answers).toEqual(['Yes', 'Go On', 'second', 'typed']);

  await editor.callTool('team_create', { team_name: 'probe', members: [{ name: 'ada' }] });
  await editor.palette('Muster: Show Team');
  await editor.rowMenu('Open Member in Terminal', /^ada/);
  await editor.typeInTerminal('two words');
  await editor.model.request(({ mail }) => mail.some(({ content }) => content === 'two words'));
  await expect.poll(() => editor.terminalText()).toContain('two words');
  await editor.webview().getByText('two words').waitFor();
  await expect.poll(() => editor.log()).toContain('ada');

  await editor.chat('@team /tasks');
  expect(await editor.finishedReply()).toContain('The board is empty.');
  await editor.chat('@team /status');
  expect(await editor.finishedReply()).toContain('probe is active');
});
