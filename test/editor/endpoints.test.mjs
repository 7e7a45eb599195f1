// An editor with no language model of its own.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, inject, onTestFinished, test } from 'vitest';
import { startModelServer } from '../support/agents/model-server.mjs';
import { call, sharedEditor, teamsFolder } from '../support/editor/index.mjs';
import { sendEvents, sendJson, startEndpoint } from '../support/endpoint-server.mjs';
import * as standIns from '../support/providers/index.mjs';

const KEY = 'sk-test-4711';
const editorWith = sharedEditor({ models: [], settings: { 'muster.permissions': 'auto' } });

const READY = { index: 0, id: 'a', function: { name: 'report_ready', arguments: '{"ready":true}' } };

/** An OpenAI-compatible server that wants `KEY`, lists two models, and answers members by `script`. */
async function startProvider(script, listed = [{ id: 'big' }, { id: 'small' }], loaded = []) {
  const model = await startModelServer(script);
  onTestFinished(model.close);
  return startEndpoint(async ({ url, headers, body }, response) => {
    if (url === '/api/ps') return sendJson(response, { models: loaded });
    if (headers.authorization !== `Bearer ${KEY}`) return sendJson(response, { error: { message: 'Bad key' } }, 401);
    if (url.endsWith('/models')) return sendJson(response, { data: listed });
    if (body.tools.length === 1 && body.messages.at(-1).role === 'tool')
      return sendEvents(response, [{ choices: [{ delta: { content: 'done' }, finish_reason: 'stop' }] }]);
    if (body.tools.length === 1)
      return sendEvents(response, [{ choices: [{ delta: { tool_calls: [READY] }, finish_reason: 'tool_calls' }] }]);
    const answer = await fetch(model.url + url, { method: 'POST', body: JSON.stringify(body) });
    response.writeHead(answer.status, { 'content-type': 'text/event-stream' }).end(await answer.text());
  });
}

async function giveServer(editor, url, key) {
  await editor.palette('Muster: Add Model Endpoint');
  await describeServer(editor, url, key);
}

async function describeServer(editor, url, key) {
  await editor.pick('Another OpenAI-compatible server');
  await editor.answer('The address of its API', ` ${url}/chat/completions `);
  await editor.answer('A name for it', 'mine');
  await editor.answer('Its key', key);
}

async function addEndpoint(editor, url, key) {
  await giveServer(editor, url, key);
  await editor.pick('small');
  await editor.quickInput.getByRole('button', { name: 'OK' }).click();
  await editor.answer('How many tokens of context', '32k');
  await editor.notification('Added mine/small').waitFor();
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

test('a wrong key or address is named as the cause, and nothing is stored', async () => {
  const editor = await editorWith();
  const { url } = await startProvider();
  await giveServer(editor, url, 'sk-wrong');
  await editor.notification(/Nothing was added.*HTTP 401: Bad key/).waitFor();
  await editor.notificationAction('Try Again', 'Bad key');
  await describeServer(editor, url.replace('http', 'https'), KEY);
  await editor.notification(/Nothing was added.*If it speaks plain HTTP, use http:/).waitFor();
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
  await addEndpoint(editor, url, `"${KEY}" `);
  expect(await endpoints(editor)).toEqual({
    mine: { api: 'openai', url, models: { small: { contextTokens: 32000 } } },
  });

  await editor.notificationAction('Start Team', 'Added mine/small');
  await editor.answer('Start Team', 'Greet the world');
  await editor.rows(/^ann/).waitFor();
  await editor.notification('greeters has finished its goal').waitFor();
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
  await giveServer(editor, url, KEY);
  await editor.pick('small');
  await editor.quickInput.getByRole('button', { name: 'OK' }).click();
  await editor.notification('Added mine/small').waitFor();
  const models = { small: { contextTokens: 20_000, outputTokens: 900 }, unlisted: { contextTokens: 30_000 } };
  await editor.configure('muster.endpoints', { mine: { api: 'openai', url, models } });
  await editor.configure('muster.prices', { 'mine/small': { input: 7 } });
  await editor.configure('muster.defaultModel', 'mine/small');

  await editor.palette('Muster: Add Model Endpoint');
  await editor.pick('Another OpenAI-compatible server');
  await editor.answer('The address of its API', url);
  await editor.answer('to keep the one that it has', '');
  await editor.pick('big');
  await editor.quickInput.getByRole('button', { name: 'OK' }).click();
  await editor.notificationAction('Start Team', 'Start Team uses mine/big');
  expect((await endpoints(editor)).mine.models).toEqual({ ...models, big: { contextTokens: 64_000 } });
  expect(await editor.evaluate(({ vscode }) => vscode.workspace.getConfiguration('muster').prices)).toEqual({
    'mine/small': { input: 7 },
    'mine/big': { input: 1, output: 2 },
  });

  const leadsModels = () => requests.filter(({ body }) => body?.tools.length > 1).map(({ body }) => body.model);
  await editor.answer('Start Team', 'Say that it is done');
  await expect.poll(leadsModels).toEqual(['big']);
  await editor.notification('has finished its goal').waitFor();
  await editor.command('muster.continueTeam', 'Say it again');
  await expect.poll(leadsModels).toEqual(['big', 'big']);
  await removeEndpoint(editor, 'muster.defaultModel names one of its models');
  await editor.configure('muster.defaultModel', undefined);
});

test("Ollama's context size is not asked for, and one that is too small is pointed out", async () => {
  const editor = await editorWith();
  const { url } = await startProvider(undefined, [{ id: 'small' }], [{ name: 'small', context_length: 4096 }]);
  await giveServer(editor, url, KEY);
  await editor.dialogAction('Add Anyway', 'small has 4,096 tokens of context');
  await editor.notification('Added mine/small').waitFor();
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
  await editor.palette('Muster: Add Model Endpoint');
  await editor.pick(new RegExp(`^${label}$`));
  await editor.answer('The address of its API', url);
  await editor.answer('Its key', standIns.KEY);
  await editor.answer('with commas between them', models[0]);
  await editor.answer('How many tokens of context', '200k');
  await editor.notification(`Added ${name}/${models[0]}`).waitFor();
  expect(replies.map(({ text }) => text)).toEqual(['', 'done']);
  await removeEndpoint(editor, undefined, name);
});
