// What other editor tests take for granted.
import { expect, test } from 'vitest';
import { openEditor, providerError } from '../support/editor/index.mjs';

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
  const editor = await openEditor({ models: [{ id: 'one' }] });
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
});
