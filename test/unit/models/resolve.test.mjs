import { expect, test } from 'vitest';
import { matchModels } from '../../../src/models/resolve';
import { modelInfo } from '../../support/engine.mjs';

const MODELS = [
  modelInfo('copilot/gpt-4'),
  modelInfo('copilot/gpt-4.1'),
  modelInfo('copilot/gpt-4.1-mini'),
  modelInfo('copilot/claude-3.5-sonnet'),
  modelInfo('copilot/claude-sonnet-4.5', { name: 'Claude Sonnet 4.5' }),
  modelInfo('copilot/claude-haiku-4.5'),
  modelInfo('anthropic/claude-sonnet-4.5'),
  modelInfo('anthropic/claude-3-opus-20240229'),
  modelInfo('anthropic/claude-3-opus-20240620'),
  modelInfo('acme/nova-2'),
  modelInfo('acme/nova-10'),
  modelInfo('acme/fast', { family: 'comet', name: 'Comet 2' }),
  modelInfo('acme/faster', { family: 'comet', name: 'Comet 3' }),
  modelInfo('ollama/llama3.1:70b'),
  modelInfo('ollama/llama3.2:3b'),
  modelInfo('router/meta/scout'),
];

test.for([
  ['the exact id, before a newer version', 'gpt-4', 'copilot/gpt-4'],
  ['provider/id', 'anthropic/claude-sonnet-4.5', 'anthropic/claude-sonnet-4.5'],
  ['provider:id, in any case', ' Anthropic:Sonnet ', 'anthropic/claude-sonnet-4.5'],
  ['a display name', 'Claude Sonnet 4.5', 'copilot/claude-sonnet-4.5'],
  ['the newest of a family', 'comet', 'acme/faster'],
  ['the newest version, where 10 is newer than 2', 'nova', 'acme/nova-10'],
  ['the plainest id of the newest version', 'gpt', 'copilot/gpt-4.1'],
  ['the version that is asked for', 'sonnet 3.5', 'copilot/claude-3.5-sonnet'],
  ['the latest release of one version', 'opus', 'anthropic/claude-3-opus-20240620'],
  ['the version and not the size', 'llama', 'ollama/llama3.2:3b'],
  ['an id with a colon', 'Llama3.1:70B', 'ollama/llama3.1:70b'],
  ['an id with a slash', 'meta/scout', 'router/meta/scout'],
  ['nothing where only another provider has it', 'anthropic/haiku', undefined],
  ['nothing for an unknown provider', 'openai/gpt-4', undefined],
  ['nothing for a version that is not there', 'sonnet 5', undefined],
  ['nothing for nonsense', 'nonsense', undefined],
  ['nothing for a provider alone', 'copilot/', undefined],
  ['nothing for punctuation', '--', undefined],
])('finds %s: %j', ([, written, ref]) => {
  expect(matchModels(written, MODELS, [])[0]?.ref).toBe(ref);
});

test('every stored name finds its own model', () => {
  for (const { ref } of MODELS) expect(matchModels(ref, MODELS, ['anthropic'])[0].ref).toBe(ref);
});

test.for([
  ['sonnet', ['Anthropic', 'copilot'], 'anthropic/claude-sonnet-4.5'],
  ['sonnet', ['copilot'], 'copilot/claude-sonnet-4.5'],
  ['claude-sonnet-4.5', ['anthropic'], 'anthropic/claude-sonnet-4.5'],
  ['copilot/sonnet', ['anthropic'], 'copilot/claude-sonnet-4.5'],
])('%s with the priority %j is %s', ([written, priority, ref]) => {
  expect(matchModels(written, MODELS, priority)[0].ref).toBe(ref);
});

test('a newer version comes before a preferred provider', () => {
  expect(matchModels('nova', [modelInfo('a/nova-2'), modelInfo('b/nova-10')], ['a'])[0].ref).toBe('b/nova-10');
});
