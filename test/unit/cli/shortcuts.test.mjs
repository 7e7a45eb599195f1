// `--model google/<id>` and the like, with no settings, on each provider's stand-in.
import { expect, test } from 'vitest';
import { PROVIDERS, withProviders } from '../../../src/cli/providers';
import { startProject, write } from '../../support/command.mjs';
import { KEY, startProvider } from '../../support/providers/index.mjs';

test.for([
  ['google', 'Google', 'GEMINI'],
  ['openrouter', 'OpenRouter', 'OPENROUTER'],
  ['deepseek', 'DeepSeek', 'DEEPSEEK'],
])('%s/<id> runs a goal with its key and its address in the variables', async ([name, standIn, prefix]) => {
  const server = await startProvider(standIn, ({ messages }) =>
    messages.some(({ results }) => results) ? 'All done.' : write('b.txt', 'b'),
  );
  const project = await startProject({ env: { [`${prefix}_BASE_URL`]: server.url, [`${prefix}_API_KEY`]: KEY } });
  const { result } = await project.json('run', 'add b', '--model', `${name}/${server.models[0]}`);
  expect(result).toMatchObject({ status: 'done', report: 'All done.', files: ['b.txt'] });
  // The stand-in has no list of models, which a server need not have.
  expect(server.refusals).toEqual([expect.stringMatching(/nothing at .*\/models\.$/)]);
});

test("with no key for the provider, such a name is the id of a model at the user's own endpoint", async () => {
  const router = { api: 'openai', url: 'https://gateway.example/v1', models: { 'google/a': {} } };
  expect(await withProviders({ router }, ['google/a'], {})).toEqual({ router });
  expect(await withProviders({ router }, ['google/b'], {})).toMatchObject({ google: { models: { b: {} } } });
});

test('the help, and the advice for a command with no model, name every provider', async () => {
  const project = await startProject({ settings: { 'muster.defaultModel': '' } });
  const shown = await Promise.all([project.run('run', '--help'), project.run('run', 'add b')]);
  for (const { screen } of shown) for (const { name } of PROVIDERS) expect(screen).toContain(`${name}/<id>`);
});
