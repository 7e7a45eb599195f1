import { expect, test } from 'vitest';
import { modelInfo } from '../../support/engine.mjs';
import { contents, openStage, openTeam } from '../../support/stage.mjs';

const models = [
  modelInfo('copilot/first'),
  modelInfo('copilot/haiku-3'),
  modelInfo('copilot/haiku-4'),
  modelInfo('anthropic/opus-4', { thinkingLevels: ['low', 'high'] }),
  modelInfo('acme/nova'),
];

test('resolve_model gives the best match and the alternatives, with no team too', async () => {
  const stage = await openStage({ models });
  expect(await stage.ok('resolve_model', { model_name: 'haiku' })).toEqual({
    model: 'copilot/haiku-4',
    alternatives: ['copilot/haiku-3'],
  });
});

test.for([
  ['resolve_model', 'model_name', {}],
  ['team_create', 'default_model', { team_name: 'crew' }],
  ['spawn_teammate', 'model', { name: 'ann' }],
  ['subagent', 'model', { description: 'd', prompt: 'p' }],
])('%s refuses a %s that matches nothing, with the nearest candidates first', async ([name, field, input]) => {
  const stage = await (name === 'spawn_teammate' ? openTeam([], { models }) : openStage({ models }));
  const refuse = (written) => stage.refuses('MODEL_UNAVAILABLE', name, { ...input, [field]: written });
  expect(await refuse('anthropic/haiku')).toContain('Available: copilot/haiku-4, copilot/haiku-3');
  expect(await refuse('nonsense')).toContain('acme/nova');
});

test('with no model at all, the refusal says how to get one', async () => {
  const stage = await openTeam([], { models: [] });
  expect(await stage.refuses('MODEL_UNAVAILABLE', 'spawn_teammate', { name: 'ann' })).toContain('Sign in');
});

test.for([
  ['its own', { own: 'opus', team: 'haiku', setting: 'nova' }, 'anthropic/opus-4'],
  ["the team's", { team: 'haiku', setting: 'nova' }, 'copilot/haiku-4'],
  ['muster.defaultModel', { setting: 'nova' }, 'acme/nova'],
  ["the lead's", {}, 'copilot/haiku-3'],
])("a teammate's model is %s, given %j", async ([, { own, team, setting }, ref]) => {
  const stage = await openStage({ models });
  await stage.goal('go', { model: 'copilot/haiku-3' });
  stage.settings.defaultModel = setting;
  const input = { team_name: 'crew', default_model: team, members: [{ name: 'ann', model: own }] };
  await stage.ok('team_create', input, { team: stage.team.id });
  await stage.ok('spawn_teammate', { name: 'bob', model: own });
  expect(['ann', 'bob'].map((name) => stage.member(name).model)).toEqual([ref, ref]);
});

test.for([
  ['muster.defaultModel', 'nova', 'haiku', 'acme/nova'],
  ["the chat's", undefined, 'haiku', 'copilot/haiku-4'],
  ['the one that the user is asked for', undefined, undefined, 'copilot/first'],
])("the lead's model is %s", async ([, defaultModel, model, ref]) => {
  const stage = await openStage({ models, settings: { defaultModel } });
  await stage.goal('go', { model });
  expect((await stage.asked('lead')).model).toBe(ref);
});

test("each model gets only its own member's requests, and a subagent has its parent's", async () => {
  const members = [
    { name: 'ann', model: 'opus', prompt: 'for ann' },
    { name: 'bob', model: 'nova', prompt: 'for bob' },
  ];
  const stage = await openTeam(members, { models });
  await stage.ok('subagent', { description: 'd', prompt: 'for the child' }, { as: 'bob' });
  const requests = await Promise.all(['ann', 'bob', 'bob.1'].map(stage.asked));
  expect(requests.map(({ model, allMail }) => [model, ...contents(allMail)])).toEqual([
    ['anthropic/opus-4', 'for ann'],
    ['acme/nova', 'for bob'],
    ['acme/nova', 'for the child'],
  ]);
});

test.for([
  ['opus', true, 'high'],
  ['nova', false, undefined],
])('a thinking level on %s shows as applied: %s', async ([model, thinkingApplied, sent]) => {
  const stage = await openTeam([{ name: 'ann', model, thinking: 'high', prompt: 'go' }], { models });
  expect(stage.member('ann')).toMatchObject({ thinking: 'high', thinkingApplied });
  expect((await stage.asked('ann')).thinking).toBe(sent);
});
