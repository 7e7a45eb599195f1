import { join } from 'node:path';
import { expect, test } from 'vitest';
import { withProviders } from '../../../src/cli/providers';
import { CommandSettings } from '../../../src/cli/settings';
import { userSettingsPath } from '../../../src/platform/folders';
import { startProject } from '../../support/command.mjs';
import { sendJson, startEndpoint } from '../../support/endpoint-server.mjs';
import { scratchFolder } from '../../support/rig.mjs';

test('bad usage exits with 2, names the cause, and starts no team', async () => {
  const project = await startProject({ env: { OPENAI_API_KEY: '' } });
  const cases = [
    [['run', 'x', '--aply'], 'Did you mean --apply?'],
    [['run'], 'Say what the team should do'],
    [['run', 'x'], 'Put it in OPENAI_API_KEY'],
    [['run', 'x', '--branch', 'main'], 'already a branch named main'],
    [['run', 'x', '--lead', 'nobody'], 'no host named "nobody"'],
    [['run', 'x', '--template', 'none', '--lead', 'pi'], 'no template named "none"'],
    [['run', 'x', '--settings', 'gone.json'], 'gone.json cannot be read'],
  ];
  const results = await Promise.all(cases.map(([args]) => project.json(...args)));
  expect(results.map(({ code, result }) => [code, result.type, result.message])).toEqual(
    cases.map(([, cause]) => [2, 'error', expect.stringContaining(cause)]),
  );
  expect((await project.json('list')).lines).toEqual([]);
});

async function read(user, repository = '') {
  const folder = scratchFolder({ 'mine.json': user, '.vscode/settings.json': repository });
  const warnings = [];
  const settings = await CommandSettings.read(folder, join(folder, 'mine.json'), {
    warn: (text) => warnings.push(text),
  });
  return { settings, warnings };
}

test.each([
  ['comments, a last comma, a BOM and CRLF', '\ufeff// mine\r\n{ "muster.budget.cost": 5, /* dollars */ }\r\n'],
  ['a section as an object', '{ "muster.budget": { "cost": 5 }, "editor.tabSize": 2 }'],
  ['all as one object', '{ "muster": { "budget": { "cost": 5 } } }'],
])('settings are read with %s', async (_, text) => {
  const { settings, warnings } = await read(text, '{ "editor.tabSize": broken');
  expect([settings.get('budget.cost').user, warnings]).toEqual([5, []]);
});

test.each([
  ['{\n"muster.check": "a"\n"muster.setup": "b" }', 'at line 3: comma expected'],
  ['[]', 'must hold one object'],
  [Buffer.from('\ufeff{}', 'utf16le'), 'Save it as UTF-8'],
])('settings that cannot be used are refused: %s', async (text, cause) => {
  await expect(read(text)).rejects.toThrow(cause);
});

test('a name that is misspelt, or that a repository cannot set, gets a warning', async () => {
  const { warnings } = await read('{ "muster.chek": "a", "check": "b" }', '{ "muster.agents": {} }');
  expect(warnings).toEqual(
    ['"muster.chek" is not', 'Write "muster.check"', 'cannot set muster.agents'].map((text) =>
      expect.stringContaining(text),
    ),
  );
});

test("a repository's file that the user names is not said to be ignored", async () => {
  const text = '{ "muster.agents": {} }';
  const { settings, warnings } = await read(text, text);
  expect([settings.get('agents').user, warnings]).toEqual([{}, []]);
});

test("the user's settings are in the system's configuration folder", () => {
  expect(userSettingsPath({ XDG_CONFIG_HOME: '/x' }, 'linux')).toBe(join('/x/muster/settings.json'));
  expect(userSettingsPath({ APPDATA: '/roaming' }, 'win32')).toBe(join('/roaming/muster/settings.json'));
});

test("a provider's endpoint takes a model's traits from its server, and gives way to the user's own", async () => {
  const { url } = await startEndpoint((_, response) =>
    sendJson(response, { data: [{ id: 'a', max_input_tokens: 9000 }] }),
  );
  const env = { ANTHROPIC_BASE_URL: url, ANTHROPIC_API_KEY: 'key' };
  const openai = { api: 'openai', url, models: {} };
  expect(await withProviders({ openai }, ['anthropic/a', 'anthropic/b', 'openai/c'], env)).toEqual({
    openai,
    anthropic: {
      api: 'anthropic',
      url,
      keyVariable: 'ANTHROPIC_API_KEY',
      models: { a: { contextTokens: 9000 }, b: { contextTokens: 200_000 } },
    },
  });
});
