// An endpoint that is written by hand, with no `contextTokens`. No test here sends a request.
import { expect, test } from 'vitest';
import { validSettings } from '../../../src/app/settings';
import { withEndpoints } from '../../../src/models/endpoints';

function read(url, models) {
  const written = { endpoints: { own: { api: 'openai', url, models } } };
  const { values, problems } = validSettings((key) => written[key]);
  const port = withEndpoints({ list: async () => [] }, { endpoints: () => values.endpoints, keyOf: async () => 'key' });
  return { port, problems: problems.map(({ text }) => text) };
}

const sizesOf = async (port) => Object.fromEntries((await port.list()).map((info) => [info.id, info.maxInputTokens]));

test("a hosted model has the user's size, or else the price list's, or else a usual one", async () => {
  const models = { 'gpt-5': {}, 'gpt-5-mini': { contextTokens: 9000 }, 'unheard-of': {} };
  const { port, problems } = read('https://gateway.example/v1', models);
  expect(problems).toEqual([]);
  expect(await sizesOf(port)).toEqual({ 'gpt-5': 400_000, 'gpt-5-mini': 9000, 'unheard-of': 128_000 });
  expect((await port.open('own/gpt-5')).info.maxInputTokens).toBe(400_000);
});

test.for([
  [{}, 'must be set for a local server'],
  [{ contextTokens: '9000' }, 'must be a number, without quotes'],
])('a local model of %j is named and left out, and its size is not guessed', async ([model, cause]) => {
  const { port, problems } = read('http://localhost:11434/v1', { a: model, b: { contextTokens: 9000 } });
  expect(problems).toEqual([
    `muster.endpoints.own.models.a.contextTokens ${cause}. muster.endpoints.own.models.a is ignored.`,
  ]);
  expect(await sizesOf(port)).toEqual({ b: 9000 });
});
