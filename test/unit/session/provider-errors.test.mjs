import { expect, test } from 'vitest';
import { ModelError } from '../../../src/models/port';
import { modelInfo } from '../../support/engine.mjs';
import { call } from '../../support/script.mjs';
import { openStage, openTeam } from '../../support/stage.mjs';

async function annHasTask(options) {
  const stage = await openTeam(['ann'], options);
  await stage.add({ owner: 'ann' });
  return stage;
}

/** Fails the member's requests, and lets each of the `waits` between them pass. */
async function keepFailing(stage, name, error, waits) {
  for (const ms of waits) {
    (await stage.asked(name)).fail(error);
    await stage.elapse(ms);
  }
  (await stage.asked(name)).fail(error);
}

test.for([
  ['consent', /allow/],
  ['quota', /quota/],
  ['missing', /not available/],
])('%s pauses the team with no retry, keeps the task, and resuming goes on', async ([kind, advice]) => {
  const stage = await annHasTask();
  const failed = await stage.asked('ann');
  failed.fail(new ModelError(kind, 'no'));
  await stage.shows('ann', 'resume');
  expect(stage.needs()).toEqual([{ kind: 'paused', pause: { cause: 'model', detail: expect.stringMatching(advice) } }]);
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

test('a rate limit that lasts pauses the team after longer and longer waits', async () => {
  const stage = await annHasTask();
  await keepFailing(
    stage,
    'ann',
    new ModelError('rate-limit', 'slow down'),
    [2000, 5000, 15_000, 30_000, 60_000, 60_000],
  );
  await stage.until(({ pause }) => pause);
  expect(stage.member('ann').task).toBe('task-1');
});

test('another error is tried three times; then the member fails, its task is freed, the lead is told once, and it can come back', async () => {
  const stage = await annHasTask();
  await keepFailing(stage, 'ann', new Error('boom'), [1000, 3000]);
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
  await keepFailing(stage, 'lead.1', new Error('boom'), [1000, 3000]);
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
