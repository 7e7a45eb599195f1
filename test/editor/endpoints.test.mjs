// An editor with no language model of its own.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, inject, onTestFinished, test } from 'vitest';
import { startModelServer } from '../support/agents/model-server.mjs';
import { call, sharedEditor, teamsFolder } from '../support/editor/index.mjs';
import { sendEvents, sendJson, startEndpoint } from '../support/endpoint-server.mjs';

const KEY = 'sk-test-4711';
const editorWith = sharedEditor({ models: [], settings: { 'muster.permissions': 'auto' } });

const READY = { index: 0, id: 'a', function: { name: 'report_ready', arguments: '{"ready":true}' } };

/** An OpenAI-compatible server that wants `KEY`, lists two models, and answers members by `script`. */
async function startProvider(script) {
  const model = await startModelServer(script);
  onTestFinished(model.close);
  return startEndpoint(async ({ url, headers, body }, response) => {
    if (headers.authorization !== `Bearer ${KEY}`) return sendJson(response, { error: { message: 'Bad key' } }, 401);
    if (url.endsWith('/models')) return sendJson(response, { data: [{ id: 'big' }, { id: 'small' }] });
    if (body.tools.length === 1)
      return sendEvents(response, [{ choices: [{ delta: { tool_calls: [READY] }, finish_reason: 'tool_calls' }] }]);
    const answer = await fetch(model.url + url, { method: 'POST', body: JSON.stringify(body) });
    response.writeHead(answer.status, { 'content-type': 'text/event-stream' }).end(await answer.text());
  });
}

async function giveServer(editor, url, key) {
  await editor.palette('Muster: Add Model Endpoint');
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

async function removeEndpoint(editor) {
  await editor.palette('Muster: Remove Model Endpoint');
  await editor.pick('mine');
  await expect.poll(() => endpoints(editor)).toEqual({});
}

const endpoints = (editor) => editor.evaluate(({ vscode }) => vscode.workspace.getConfiguration('muster').endpoints);

const textIn = (folder) =>
  readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map(({ parentPath, name }) => readFileSync(join(parentPath, name), 'utf8'))
    .join();

test('a wrong key is named as the cause, and nothing is stored', async () => {
  const editor = await editorWith();
  const { url } = await startProvider();
  await giveServer(editor, url, 'sk-wrong');
  await editor.notification(/Nothing was added.*HTTP 401/).waitFor();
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
  await removeEndpoint(editor);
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
  await removeEndpoint(editor);
});
