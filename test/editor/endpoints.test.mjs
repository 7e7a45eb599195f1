// An editor with no language model of its own.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, inject, test } from 'vitest';
import { seriousFaults } from '../support/editor/accessibility.mjs';
import { call, sharedEditor, teamsFolder } from '../support/editor/index.mjs';
import { KEY, startProvider } from '../support/editor/keyed-provider.mjs';
import { choose, goalBox, openForm } from '../support/editor/start-form.mjs';
import * as standIns from '../support/providers/index.mjs';

const editorWith = sharedEditor({ models: [], settings: { 'muster.permissions': 'auto' } });

const OTHER = 'Another OpenAI-compatible server';

async function enter(page, label, text) {
  const field = page.getByLabel(label, { exact: true });
  await field.fill(text);
  await field.press('Enter');
}

async function giveServer(editor, url, key, provider = OTHER) {
  const page = await openForm(editor, 'muster.addEndpoint');
  await choose(page, { Provider: provider });
  await page.getByLabel('Address').fill(url);
  if (provider === OTHER) await page.getByLabel('Name', { exact: true }).fill('mine');
  await enter(page, 'API key', key);
  return page;
}

async function addModel(page, model) {
  await choose(page, { Model: model });
  await page.getByRole('button', { name: 'Add Model' }).click();
}

const untilLeading = (page, ref) =>
  expect.poll(() => page.getByLabel('Lead', { exact: true }).inputValue()).toBe(`model:${ref}`);

async function addEndpoint(editor, url, key) {
  const page = await giveServer(editor, ` ${url}/chat/completions `, key);
  await addModel(page, 'small');
  await enter(page, 'Tokens of context', '32k');
  await untilLeading(page, 'mine/small');
  return page;
}

async function start(page, goal) {
  await goalBox(page).fill(goal);
  await goalBox(page).press('Enter');
}

/** `uses` is what the dialog must say, if anything uses the endpoint. */
async function removeEndpoint(editor, uses, name = 'mine') {
  await editor.palette('Muster: Remove Model Endpoint');
  await editor.pick(name);
  if (uses) await editor.dialogAction('Remove', uses);
  await expect.poll(() => endpoints(editor)).toEqual({});
}

const endpoints = (editor) => editor.evaluate(({ vscode }) => vscode.workspace.getConfiguration('muster').endpoints);

const textIn = (folder) =>
  readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map(({ parentPath, name }) => readFileSync(join(parentPath, name), 'utf8'))
    .join();

test('a wrong key or address is named as the cause, nothing is stored, and the answers stay', async () => {
  const editor = await editorWith();
  const { url } = await startProvider();
  let page = await giveServer(editor, url, 'sk-wrong');
  await page.getByText(/Nothing was added.*HTTP 401: Bad key/).waitFor();
  expect(await seriousFaults(page)).toEqual([]);
  await enter(page, 'Address', url.replace('http', 'https'));
  await page.getByText(/Nothing was added.*If it speaks plain HTTP, use http:/).waitFor();

  await editor.command('workbench.action.closeAllEditors');
  page = await openForm(editor);
  const answers = ['Address', 'Name', 'API key'].map((label) => page.getByLabel(label, { exact: true }).inputValue());
  expect(await Promise.all(answers)).toEqual([url.replace('http', 'https'), 'mine', '']);
  expect(await endpoints(editor)).toEqual({});
});

test('a team runs on an endpoint, and its key is in no setting, journal or log', async () => {
  const editor = await editorWith();
  const { url, requests } = await startProvider(({ member, step }) => {
    const steps = {
      lead: [
        call('team_create', { team_name: 'greeters', members: [{ name: 'ann', prompt: 'Write hello.txt.' }] }),
        'ann is on it.',
      ],
      ann: [call('write_file', { path: 'hello.txt', content: 'Hello\n' }), 'Written.'],
    };
    return steps[member][step] ?? 'hello.txt is there.';
  });
  const page = await addEndpoint(editor, url, `"${KEY}" `);
  expect(await endpoints(editor)).toEqual({
    mine: { api: 'openai', url, models: { small: { contextTokens: 32000 } } },
  });

  await start(page, 'Greet the world');
  await page.getByRole('tab', { name: 'Result', selected: true }).waitFor();
  expect(await editor.read('hello.txt')).toBe('Hello\n');
  expect(new Set(requests.map(({ body }) => body?.model))).toEqual(new Set([undefined, 'small']));
  const settings = readFileSync(join(inject('editorServer').folder, 'data/User/settings.json'), 'utf8');
  const stored = [settings, textIn(teamsFolder(editor)), await editor.log()].join();
  expect(stored).toContain('Greet the world');
  expect(stored).not.toContain(KEY);
  await removeEndpoint(editor, 'The team "greeters" uses it, for lead, ann.');
});

test("a key in a variable reaches the server, and not a member's command", async () => {
  const editor = await editorWith();
  await editor.evaluate((_host, key) => void Object.assign(process.env, { MY_KEY: key, MY_OTHER: 'kept' }), KEY);
  const { url } = await startProvider(({ step }) =>
    step === 0 ? call('run_command', { command: 'echo "$MY_OTHER:$MY_KEY" > seen.txt' }) : 'Done.',
  );
  await addEndpoint(editor, url, '$MY_KEY');
  expect((await endpoints(editor)).mine.keyVariable).toBe('MY_KEY');
  await editor.command('muster.startTeam', 'Look around');
  await expect.poll(() => editor.read('seen.txt')).toBe('kept:\n');
  await removeEndpoint(editor, 'uses it, for lead.');
});

test("adding an endpoint again keeps its key and the user's values, and Start Team uses the new model", async () => {
  const editor = await editorWith();
  const pricing = { prompt: '0.000001', completion: '0.000002' };
  const listed = ['big', 'small'].map((id) => ({ id, context_length: 64_000, pricing }));
  const { url, requests } = await startProvider(() => 'Done.', listed);
  let page = await giveServer(editor, url, KEY);
  await addModel(page, 'small');
  await untilLeading(page, 'mine/small');
  const models = { small: { contextTokens: 20_000, outputTokens: 900 }, unlisted: { contextTokens: 30_000 } };
  await editor.configure('muster.endpoints', { mine: { api: 'openai', url, models } });
  await editor.configure('muster.prices', { 'mine/small': { input: 7 } });
  await editor.configure('muster.defaultModel', 'mine/small');

  page = await giveServer(editor, url, '');
  await addModel(page, 'big');
  await untilLeading(page, 'mine/big');
  expect((await endpoints(editor)).mine.models).toEqual({ ...models, big: { contextTokens: 64_000 } });
  expect(await editor.evaluate(({ vscode }) => vscode.workspace.getConfiguration('muster').prices)).toEqual({
    'mine/small': { input: 7 },
    'mine/big': { input: 1, output: 2 },
  });

  const leadsModels = () => requests.filter(({ body }) => body?.tools.length > 1).map(({ body }) => body.model);
  await start(page, 'Say that it is done');
  await expect.poll(leadsModels).toEqual(['big']);
  await page.getByRole('tab', { name: 'Result', selected: true }).waitFor();
  await editor.command('muster.continueTeam', 'Say it again');
  await expect.poll(leadsModels).toEqual(['big', 'big']);
  await removeEndpoint(editor, 'muster.defaultModel names one of its models');
  await editor.configure('muster.defaultModel', undefined);
});

test("Ollama's context size is not asked for, and one that is too small is pointed out", async () => {
  const editor = await editorWith();
  const { url } = await startProvider(undefined, [{ id: 'small' }], [{ name: 'small', context_length: 4096 }]);
  const page = await giveServer(editor, url, KEY);
  await page.getByText('small has 4,096 tokens of context').waitFor();
  await page.getByRole('button', { name: 'Add Anyway' }).click();
  await untilLeading(page, 'mine/small');
  expect((await endpoints(editor)).mine.models).toEqual({ small: { contextTokens: 4096 } });
  await removeEndpoint(editor);
});

test.each([
  ['OpenAI', 'OpenAI', 'openai'],
  ['Anthropic', 'Anthropic', 'anthropic'],
  ['Google', 'Google Gemini', 'google'],
  ['Azure', 'Azure OpenAI', 'azure'],
  ['OpenRouter', 'OpenRouter', 'openrouter'],
  ['DeepSeek', 'DeepSeek', 'deepseek'],
])("%s's package, as it is shipped, passes the trial on its stand-in", async (provider, label, name) => {
  const editor = await editorWith();
  const { url, models, replies } = await standIns.startProvider(provider, ({ messages }) =>
    messages.at(-1).results ? 'done' : call('report_ready', { ready: true }),
  );
  const page = await giveServer(editor, url, standIns.KEY, label);
  await enter(page, 'Model', models[0]);
  await enter(page, 'Tokens of context', '200k');
  await untilLeading(page, `${name}/${models[0]}`);
  expect(replies.map(({ text }) => text)).toEqual(['', 'done']);
  await removeEndpoint(editor, undefined, name);
});
