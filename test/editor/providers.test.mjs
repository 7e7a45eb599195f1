import { expect, test } from 'vitest';
import { seriousFaults } from '../support/editor/accessibility.mjs';
import { providerError, sharedEditor } from '../support/editor/index.mjs';
import { startEndpoint } from '../support/endpoint-server.mjs';

const editorWith = sharedEditor({
  models: [{ id: 'model' }, { id: 'spare' }],
  settings: { 'muster.defaultModel': 'scripted/model' },
  browser: { viewport: { width: 1400, height: 1000 } },
});

test("Copilot's server error shows with its next try, Retry Now ends the wait, and its cut reply is continued", async () => {
  const editor = await editorWith(() => Promise.reject(new Error('Server error: 500')));
  const tries = () => editor.model.requests.length;
  await editor.command('muster.startTeam', 'say hello');
  await editor.command('muster.showInbox');
  const inbox = await editor.view('Inbox');
  // The third wait is 15 s, and the test does not sit it out.
  await editor.model.request(() => tries() === 3);
  await inbox
    .getByRole('region', { name: 'Waiting for a provider' })
    .getByText(/scripted\/model failed \(Server error: 500\)\. The next try is at/)
    .waitFor();
  expect(await inbox.getByText('Waiting for you').count()).toBe(0);
  await editor.rows(/Next try at.*Server error: 500/).waitFor();
  await editor.rowAction('Retry Now', /Next try at/);
  await expect.poll(tries, { timeout: 5000 }).toBe(4);

  await editor.command('muster.openTerminal', { member: 'lead' });
  editor.model.script = async ({ step }, { stream }) => {
    if (step > 0) return 'lo.';
    stream('Hel');
    // The editor drops the parts that it has not passed on when a stream fails.
    await editor.terminal(/Hel/).waitFor();
    throw new Error('Response too long.');
  };
  await inbox.locator('.buttons:not(.settling)').getByRole('button', { name: 'Retry Now' }).click();
  await inbox.getByText('Hello.', { exact: true }).waitFor();
  expect((await editor.log()).match(/retry-requested/g)).toHaveLength(2);
});

test('a spent quota moves the lead to a fallback model, which Chat, the tree and the timeline show', async () => {
  const editor = await editorWith(({ model }) => {
    if (model === 'scripted/spare') return 'Hello.';
    throw providerError('ChatQuotaExceeded', "You've exhausted your premium model quota.");
  });
  await editor.configure('muster.fallbackModels', ['spare']);
  await editor.chat('@team say hello');
  expect(await editor.finishedReply()).toContain('Muster moved lead to scripted/spare');
  await editor.command('muster.showTeam');
  await editor.rows(/^lead.*on scripted\/spare/).waitFor();
  await editor.command('muster.showBoard');
  const board = await editor.view('Team');
  await board.getByRole('tab', { name: 'Timeline' }).click();
  await board.getByRole('region', { name: 'Provider failures' }).getByText('premium model quota').waitFor();
  expect(await seriousFaults(board)).toEqual([]);
});

test('a model of a vendor that never answers is not on offer', async () => {
  const editor = await editorWith();
  const listed = await editor.evaluate(async ({ vscode, memory }) => {
    const model = { id: 'sonnet', name: 'Sonnet', family: 'sonnet', version: '1', capabilities: {} };
    memory.silent = vscode.lm.registerLanguageModelChatProvider('copilotcli', {
      provideLanguageModelChatInformation: () => [{ ...model, maxInputTokens: 128_000, maxOutputTokens: 8000 }],
      provideLanguageModelChatResponse: async () => undefined,
      provideTokenCount: async () => 0,
    });
    return (await vscode.lm.selectChatModels({ vendor: 'copilotcli' })).map(({ id }) => id);
  });
  const { error } = await editor.callTool('resolve_model', { model_name: 'sonnet' });
  await editor.evaluate(({ memory }) => void memory.silent.dispose());
  expect([listed, error.code]).toEqual([['sonnet'], 'MODEL_UNAVAILABLE']);
});

test("the note on Copilot's billing is shown whole when a goal starts from the palette", async () => {
  const editor = await editorWith();
  // The note goes by the provider's name. This one never answers.
  const { url } = await startEndpoint(() => undefined);
  await editor.configure('muster.endpoints', {
    copilot: { api: 'openai', url, models: { gpt: { contextTokens: 64_000 } } },
  });
  await editor.command('muster.startTeam', { text: 'say hello', model: 'copilot/gpt' });
  await editor.notification('premium request').and(editor.page.locator('.expanded')).waitFor();
  await editor.notificationAction('Pause Team', 'only your prompt counts');
  await editor.rows(/^Paused/).waitFor();
  await editor.configure('muster.endpoints', undefined);
});
