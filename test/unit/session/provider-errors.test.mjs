import { describe, expect, test } from 'vitest';
import { membersOn, moveMembers } from '../../../src/engine/profiles/model-choice';
import { kindOfFailure } from '../../../src/models/failures';
import { ModelError } from '../../../src/models/port';
import { modelInfo } from '../../support/engine.mjs';
import { call } from '../../support/script.mjs';
import { openStage, openTeam } from '../../support/stage.mjs';

async function annHasTask(options) {
  const stage = await openTeam(['ann'], options);
  await stage.add({ owner: 'ann' });
  return stage;
}

test.for([
  ['consent', /allow/],
  ['quota', /quota/],
  ['missing', /not available/],
  ['refused', /refuses requests/],
])('%s pauses the team with no retry, keeps the task, and resuming goes on', async ([kind, advice]) => {
  const stage = await annHasTask();
  const failed = await stage.asked('ann');
  failed.fail(new ModelError(kind, 'no'));
  await stage.shows('ann', 'resume');
  const pause = { cause: 'model', model: 'test/scripted', detail: expect.stringMatching(advice) };
  expect(stage.needs()).toEqual([{ kind: 'paused', pause }]);
  expect([stage.member('ann').task, stage.requests.length]).toEqual(['task-1', 1]);
  await stage.resume();
  expect((await stage.asked('ann')).messages).toEqual(failed.messages);
});

test('a model that is gone after a restart pauses the team, and no other takes its place', async () => {
  const first = await annHasTask({ settings: { resume: 'always' } });
  const stage = await first.restart({ models: [modelInfo('test/scripted-2')] });
  await stage.until(({ pause }) => pause);
  expect([stage.team.state.pause.detail, stage.requests]).toEqual([expect.stringContaining('test/scripted '), []]);
});

test('a rate limit shows as waiting, keeps the task, and repeats no tool call', async () => {
  const stage = await annHasTask();
  await stage.say('ann', call('team_task_create', { subject: 'once' }));
  (await stage.asked('ann')).fail(new ModelError('rate-limit', 'slow down'));
  await stage.shows('ann', 'rate limit');
  expect(stage.member('ann')).toMatchObject({ status: 'waiting', task: 'task-1' });
  await stage.elapse(2000);
  expect((await stage.asked('ann')).allResults).toHaveLength(1);
  expect(stage.team.state.tasks.size).toBe(2);
});

test.for([
  ['rate-limit', [2, 5, 15, 30, 60, 60, 120, 300, 300]],
  ['unreachable', [2, 5, 15, 30, 60, 60, 120, 300, 300, 900, 900, 900]],
  ['stalled', [1, 3]],
])('%s, if it lasts, pauses the team after longer and longer waits', async ([kind, seconds]) => {
  const stage = await annHasTask({ settings: { stallTimeoutMs: 1 } });
  await stage.keepFailing(
    'ann',
    new ModelError(kind, 'no'),
    seconds.map((wait) => wait * 1000),
  );
  await stage.until(({ pause }) => pause);
  expect([stage.member('ann').task, stage.requests.length]).toEqual(['task-1', seconds.length + 1]);
});

test('one rate limit holds back everyone on that provider, as one wait, and nobody on another', async () => {
  const models = ['one/a', 'one/b', 'two/c'].map((ref) => modelInfo(ref));
  const members = Object.entries({ ann: 'one/a', bob: 'one/a', cy: 'one/b', di: 'two/c' });
  const stage = await openTeam(
    members.map(([name, model]) => ({ name, model, prompt: 'go' })),
    { models },
  );
  const [ann, bob, cy, di] = await Promise.all(members.map(([name]) => stage.asked(name)));
  for (const request of [ann, bob]) request.fail(new ModelError('rate-limit', 'slow down'));
  for (const request of [cy, di]) request.reply(call('list_agents'));
  await Promise.all(['ann', 'bob', 'cy'].map((name) => stage.shows(name, 'rate limit')));
  await stage.asked('di');
  expect(stage.requests).toHaveLength(5);

  await stage.elapse(2000);
  const again = await Promise.all(['ann', 'bob', 'cy'].map(stage.asked));
  expect(again.map(({ allResults }) => allResults.length)).toEqual([0, 0, 1]);
  again[0].fail(new ModelError('rate-limit', 'slow down'));
  await stage.elapse(5000);
  await stage.asked('ann');
});

test('a stream that stalls is given up, and asked for again', async () => {
  const stage = await annHasTask();
  const stalled = await stage.asked('ann');
  await stage.elapse(300_000);
  await stage.shows('ann', 'a retry of a stalled request');
  stalled.reply(call('team_task_create', { subject: 'too late' }));
  await stage.elapse(1000);
  expect((await stage.asked('ann')).messages).toEqual(stalled.messages);
  expect(stage.team.state.tasks.size).toBe(1);
});

test('a stream that trickles on is not stalled, until it has passed any length that a reply can have', async () => {
  const stage = await openTeam(['ann']);
  let parts = 0;
  async function* stream() {
    for (;;) yield (parts++, { kind: 'text', text: 'x'.repeat(100_000) });
  }
  stage.team.env.models.open = async (ref) => ({ info: modelInfo(ref), stream });
  await stage.add({ owner: 'ann' });
  await stage.shows('ann', 'a retry of a stalled request');
  expect(parts).toBe(21);
});

test('a network that returns late finds the team as it was', async () => {
  const stage = await annHasTask();
  await stage.keepFailing('ann', new ModelError('unreachable', 'ENOTFOUND'), [2000, 5000, 15_000, 30_000]);
  await stage.shows('ann', 'a retry of a failed request');
  await stage.elapse(60_000);
  await stage.say('ann', call('team_task_update', stage.change('task-1', 'complete')));
  await stage.until(({ openTasks }) => openTasks.size === 0);
  expect(stage.team.state.pause).toBeUndefined();
});

test.for([
  ['overflow', 'Message exceeds token limit.'],
  ['overflow', 'Request Failed: 400 {"error":{"message":"prompt token count of 82016 exceeds the limit of 64000"}}'],
  ['overflow', 'prompt is too long: 208000 tokens > 200000 maximum'],
  ['overflow', "This model's maximum context length is 8192 tokens."],
  ['overflow', "This model's maximum prompt length is 131072 but the request contains 537812 tokens"],
  ['overflow', 'Please reduce the length of the messages or completion'],
  ['refused', 'Request Failed: 400 {"error":{"code":"model_not_supported"}}'],
  ['rate-limit', 'Rate limit reached: token limit per minute'],
  ['quota', '429 Too Many Requests {"error":{"code":"insufficient_quota"}}'],
  ['quota', 'You exceeded your current quota, please check your plan and billing details.'],
  ['quota', 'Your credit balance is too low to access the Anthropic API.'],
  ['quota', '402 Insufficient credits'],
  ['quota', 'You have reached your monthly token limit.'],
  ['rate-limit', 'You exceeded your current quota. See https://ai.google.dev/gemini-api/docs/rate-limits'],
  ['rate-limit', 'Quota exceeded for requests per minute'],
  ['unreachable', 'getaddrinfo ENOTFOUND api.example'],
  [
    'unreachable',
    'Please check your firewall rules and network connection. Error Code: net::ERR_INTERNET_DISCONNECTED',
  ],
  ['other', "'max_tokens' is not supported with this model"],
])('%s is known by the words: %s', ([kind, message]) => {
  expect(kindOfFailure(message)).toBe(kind);
});

describe('moving to another model', () => {
  const models = ['test/scripted', 'other/spare'].map((ref) => modelInfo(ref));

  test('takes the history along, ends the pause, and holds over a restart', async () => {
    const stage = await annHasTask({ models, settings: { resume: 'always' } });
    await stage.say('ann', call('list_agents'));
    const failed = await stage.asked('ann');
    failed.fail(new ModelError('quota', 'no'));
    await stage.until(({ pause }) => pause);
    await moveMembers(stage.team, membersOn(stage.team.state, 'test/scripted'), 'spare');
    expect(await stage.asked('ann')).toMatchObject({ model: 'other/spare', messages: failed.messages });
    expect((await (await stage.restart()).asked('ann')).model).toBe('other/spare');
  });

  test("changes the team's default model, and nothing else about the team", async () => {
    const template = 'description: Ours.\ndefault_model: test/scripted\nplaybook: Ask ann.\nmembers: [{ name: ann }]';
    const stage = await openStage({ models, files: { '.muster/teams/ours.yaml': template } });
    await stage.ok('team_create', { team_name: 'x', template: 'ours' });
    await stage.add({ owner: 'ann' });
    (await stage.asked('ann')).fail(new ModelError('quota', 'no'));
    await stage.until(({ pause }) => pause);
    await moveMembers(stage.team, membersOn(stage.team.state, 'test/scripted'), 'spare');
    const { name, description, defaultModel, playbook } = stage.team.state;
    expect([name, description, defaultModel, playbook]).toEqual(['x', 'Ours.', 'other/spare', 'Ask ann.']);
  });

  test('ends a back-off at once, and a name that means no model changes nothing', async () => {
    const stage = await annHasTask({ models });
    (await stage.asked('ann')).fail(new ModelError('rate-limit', 'slow down'));
    await stage.shows('ann', 'rate limit');
    const move = (model) => moveMembers(stage.team, [stage.team.state.members.get('ann')], model);
    await expect(move('nonsense')).rejects.toMatchObject({ code: 'MODEL_UNAVAILABLE' });
    await move('other/spare');
    expect((await stage.asked('ann')).model).toBe('other/spare');
  });
});

test('another error is tried three times; then the member fails, its task is freed, the lead is told once, and it can come back', async () => {
  const stage = await annHasTask();
  await stage.keepFailing('ann', new Error('boom'), [1000, 3000]);
  await stage.rest();
  expect(stage.member('ann')).toMatchObject({ status: 'failed', error: expect.stringContaining('boom') });
  expect(stage.task('task-1')).toMatchObject({ status: 'pending', owner: 'anyone' });
  expect(stage.inbox('lead')).toMatchObject([
    { delivery: 'wakeup', content: expect.stringMatching(/ann has failed.*task-1/s) },
  ]);
  expect((await stage.send('lead', 'ann', 'hi', { delivery: 'quiet' })).note).toContain('failed');

  expect((await stage.ok('spawn_teammate', { name: 'ann' })).member).not.toHaveProperty('error');
  expect(stage.member('ann').task).toBe('task-1');
});

test("a subagent's failure is its job's, and reaches the parent", async () => {
  const stage = await openStage();
  await stage.ok('subagent', { description: 'dig', prompt: 'dig' });
  await stage.keepFailing('lead.1', new Error('boom'), [1000, 3000]);
  await stage.rest();
  expect(stage.inbox('lead')).toMatchObject([{ content: expect.stringMatching(/job-1.*failed.*boom/s) }]);
  expect((await stage.ok('job_output', { job_id: 'job-1' })).status).toBe('failed');
});

test('a subagent whose model cannot be opened fails once, and does not start over', async () => {
  const stage = await openTeam([]);
  stage.team.env.models.open = () => Promise.reject(new Error('boom'));
  await stage.ok('subagent', { description: 'dig', prompt: 'dig' });
  for (const ms of [1000, 3000]) await stage.elapse(ms);
  await stage.until(({ jobs }) => jobs.get('job-1').status === 'failed');
  expect([stage.team.state.jobs.size, stage.team.state.working.size]).toEqual([1, 0]);
});
