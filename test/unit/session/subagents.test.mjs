import { describe, expect, test } from 'vitest';
import { call } from '../../support/script.mjs';
import { annCalls, contents, openGoal, openStage, openTeam } from '../../support/stage.mjs';

const job = { description: 'dig', prompt: 'Dig here.' };
const inFront = { ...job, run_in_background: false };

describe('results', () => {
  test("a background result wakes the parent once, with none of the child's steps", async () => {
    const stage = await annCalls(call('subagent', job));
    expect((await stage.say('ann', 'Waiting.')).results[0].value).toEqual({ subagentId: 'ann.1', jobId: 'job-1' });
    expect(contents((await stage.say('ann.1', ['STEP', call('list_files')])).allMail)).toEqual(['Dig here.']);
    await stage.say('ann.1', 'Gold.');
    const { mail, messages } = await stage.say('ann', 'Done.');

    expect(mail).toMatchObject([{ from: 'ann.1', content: 'job-1 (dig): completed.\n\nGold.' }]);
    expect(JSON.stringify(messages)).not.toContain('STEP');
    expect([stage.team.state.working.size, stage.requestsOf('ann').length]).toEqual([0, 3]);
  });

  test.for([
    ['subagent', inFront, { subagentId: 'ann.1', output: 'Gold.' }],
    ['subagent_fork', job, { output: 'Gold.' }],
  ])('%s in the foreground gives the result as its value, and no mail', async ([name, input, value]) => {
    const stage = await annCalls(call(name, input));
    const child = await stage.asked('ann.1');
    expect(stage.member('ann')).toMatchObject({ status: 'waiting', activity: 'subagent ann.1' });
    await stage.answer(child, 'Gold.');
    const { results, mail } = await stage.asked('ann');
    expect([results[0].value, mail]).toEqual([value, []]);
  });

  test('a result that was collected first is not delivered as well', async () => {
    const stage = await annCalls([call('subagent', job), call('job_output', { job_id: 'job-1', wait: true })]);
    await stage.say('ann.1', 'Gold.');
    const { results, mail } = await stage.say('ann', 'Done.');
    expect([results[1].value, mail]).toEqual([{ status: 'completed', output: 'Gold.' }, []]);
    expect(stage.member('ann').status).toBe('idle');
  });

  test('job_output says running without wait, and when its wait times out', async () => {
    const stage = await openStage();
    expect(await stage.ok('subagent_fork', { ...job, run_in_background: true })).toEqual({ jobId: 'job-1' });
    void stage.elapse(500);
    for (const more of [{}, { wait: true, timeout_ms: 500 }]) {
      expect(await stage.ok('job_output', { job_id: 'job-1', ...more })).toEqual({ status: 'running' });
    }
  });

  test("a look at a job from outside, in a hosted parent's name, takes nothing from the parent", async () => {
    const stage = await annCalls(call('subagent', job));
    const request = await stage.asked('ann');
    await stage.say('ann.1', 'Gold.');
    await stage.ok('job_output', { job_id: 'job-1' }, { as: 'ann' });
    await stage.answer(request, call('list_files'));
    expect((await stage.asked('ann')).mail).toMatchObject([{ from: 'ann.1' }]);
  });

  test.for(['user', 'lead'])('a foreground call from outside as %s does not wake a hosted lead', async (as) => {
    const stage = await openGoal([]);
    await stage.answer(stage.planning, 'Report.');
    const result = stage.ok('subagent_fork', job, { as });
    await stage.say('lead.1', 'Gold.');
    expect(await result).toEqual({ output: 'Gold.' });
    expect(stage.team.state.roster[0].turn).toBe(1);
  });

  test('report reaches the parent while the child goes on', async () => {
    const stage = await openStage();
    await stage.ok('subagent', job);
    await stage.say('lead.1', call('report', { output: 'Halfway.' }));
    expect((await stage.asked('lead.1')).results[0].value.message).toEqual({ id: 'msg-2', to: 'lead' });
    expect(contents(stage.inbox('lead'))).toEqual(['Halfway.']);
  });
});

describe('lifetime', () => {
  test('a subagent is resumed by mail with its history, also after a restart, and each turn is a job', async () => {
    const first = await openStage();
    await first.ok('subagent', job);
    await first.say('lead.1', 'Gold.');
    const stage = await first.restart();
    await stage.ok('send_message', { subagent_id: 'lead.1', message: 'Deeper.' });
    expect((await stage.ok('list_agents')).agents).toMatchObject([
      { name: 'lead.1', jobId: 'job-2' },
      { name: 'lead' },
    ]);
    expect(contents((await stage.say('lead.1', 'Oil.')).allMail)).toEqual(['Dig here.', 'Deeper.']);
    expect(await stage.ok('job_output', { job_id: 'job-2' })).toEqual({ status: 'completed', output: 'Oil.' });
    expect((await stage.ok('list_teammates')).members).toHaveLength(1);
  });

  test('subagent_fork runs once', async () => {
    const stage = await openStage({ script: () => 'Gold.' });
    await stage.ok('subagent_fork', job);
    expect((await stage.send('lead', 'lead.1', 'Deeper.')).note).toContain('stopped');
    expect(stage.team.state.working.size).toBe(0);
  });

  test.for([
    ['fresh', ['Dig here.']],
    ['fork', ['the goal', 'Dig here.']],
  ])('with context %s the child has the mail %j', async ([context, mail]) => {
    const stage = await openGoal([]);
    await stage.answer(stage.planning, 'Report.');
    await stage.goal('second goal');
    await stage.say('lead', call('subagent_fork', { ...job, context }));
    expect(contents((await stage.asked('lead.1')).allMail)).toEqual(mail);
  });

  test('a restart in the middle of a foreground call goes on with the same child', async () => {
    const first = await annCalls(call('subagent', inFront), { settings: { resume: 'always' } });
    await first.asked('ann.1');
    const stage = await first.restart();
    await stage.say('ann.1', 'Gold.');
    const { results, mail } = await stage.asked('ann');
    expect([results[0].value.output, mail, stage.team.state.jobs.size]).toEqual(['Gold.', [], 1]);
  });

  test.for([false, true])('interrupting a parent ends its foreground child (after a restart: %s)', async (restarts) => {
    let stage = await annCalls(call('subagent', inFront));
    await stage.asked('ann.1');
    if (restarts) stage = await stage.restart();
    await stage.ok('interrupt_agent', { target: 'ann' });
    await stage.resume();
    expect(await stage.ok('job_output', { job_id: 'job-1' })).toMatchObject({ status: 'killed' });
    expect(stage.team.state.working.size).toBe(0);
  });

  test('cancelling a foreground call kills its job', async () => {
    const stage = await openStage();
    const aborter = new AbortController();
    const result = stage.refused('subagent_fork', job, { signal: aborter.signal });
    await stage.asked('lead.1');
    aborter.abort();
    expect([(await result).code, stage.team.state.working.size]).toEqual(['CANCELLED', 0]);
  });

  test.for([
    ['in its request', {}, (stage) => stage.ok('subagent', job).then(() => stage.asked('lead.1'))],
    ['in a paused team', {}, (stage) => stage.pause().then(() => stage.ok('subagent', job))],
    [
      'waiting for a slot',
      { maxRunning: 1 },
      async (stage) => {
        await stage.send('lead', 'ann', 'go');
        await stage.asked('ann');
        await stage.ok('subagent', job);
      },
    ],
  ])('a job killed %s stays dead, and its subagent can be resumed', async ([, settings, start]) => {
    const stage = await openTeam(['ann'], { settings });
    await start(stage);
    expect(await stage.ok('job_kill', { job_id: 'job-1' })).toEqual({ status: 'killed' });
    await stage.resume();
    await stage.stop('ann');
    expect([stage.member('lead.1').status, stage.team.state.jobs.size, stage.inbox('lead')]).toEqual(['idle', 1, []]);
    await stage.send('lead', 'lead.1', 'Again.');
    expect(contents((await stage.asked('lead.1')).allMail)).toEqual(['Dig here.', 'Again.']);
  });

  test('subagents stop with their parent, at every depth', async () => {
    const stage = await annCalls(call('subagent', job));
    await stage.say('ann.1', call('subagent', job));
    await stage.asked('ann.1.1');
    await stage.stop('ann');
    expect(['ann.1', 'ann.1.1'].map((name) => stage.member(name).status)).toEqual(['stopped', 'stopped']);
    expect([...stage.team.state.jobs.values()].map(({ status }) => status)).toEqual(['killed', 'killed']);
  });
});
