import { describe, expect, test } from 'vitest';
import { call } from '../../support/script.mjs';
import { annCalls, contents, openStage } from '../../support/stage.mjs';

const job = { description: 'dig', prompt: 'Dig here.' };

describe('limits', () => {
  test('subagents nest three deep', async () => {
    const stage = await openStage();
    for (const as of ['lead', 'lead.1', 'lead.1.1']) await stage.ok('subagent', job, { as });
    await stage.asked('lead.1.1.1');
    await stage.refuses('LIMIT', 'subagent', job, { as: 'lead.1.1.1' });
  });

  test('a parent has 16 running, and a resumed one waits for a place', async () => {
    const stage = await openStage();
    const results = await Promise.all(Array.from({ length: 17 }, () => stage.callTool('subagent', job)));
    expect(results.map(({ error }) => error?.code)).toEqual([...Array(16).fill(undefined), 'LIMIT']);
    await stage.say('lead.1', 'Gold.');
    await stage.ok('subagent', job);
    await stage.send('lead', 'lead.1', 'Deeper.');
    expect(stage.member('lead.1').status).toBe('idle');
    await stage.say('lead.2', 'Gold.');
    expect(contents((await stage.asked('lead.1')).mail)).toEqual(['Deeper.']);
  });

  test.for([4, 1])("twenty one after another all run under a cap of %i, on the team's budget", async (maxRunning) => {
    const script = ({ member, step }) => (member === 'lead' && step < 20 ? call('subagent_fork', job) : member);
    const stage = await openStage({ script, settings: { maxRunning } });
    await stage.goal('go');
    await stage.rest();
    const outputs = stage.requests.at(-1).allResults.map(({ value }) => value.output);
    expect(outputs).toEqual(Array.from({ length: 20 }, (_, index) => `lead.${index + 1}`));
    expect(stage.team.state.budget.used.requests).toBe(41);
  });
});

describe('rights', () => {
  test("a child has its parent's folder and no more than its rights", async () => {
    const stage = await annCalls(call('subagent', job), {
      ann: { read_only: true, cwd: 'pkg' },
      files: { 'pkg/a.txt': 'inside' },
    });
    const { tools } = await stage.say('ann.1', call('read_file', { path: 'a.txt' }));
    expect(tools.filter((name) => /^(team_|spawn|write_file|broadcast|read_inbox)/.test(name))).toEqual([]);
    expect((await stage.asked('ann.1')).results[0].output).toContain('inside');
  });

  test.for([
    ['NOT_ALLOWED', 'ann.1', 'send_message', { recipient: 'user', content: 'x' }],
    ['NOT_ALLOWED', 'ann.1', 'send_message', { recipient: 'bob', content: 'x' }],
    ['NOT_ALLOWED', 'ann.1', 'interrupt_agent', { target: 'ann' }],
    ['NOT_ALLOWED', 'ann.1', 'team_task_list', {}],
    ['NOT_ALLOWED', 'bob', 'send_message', { recipient: 'ann.1', content: 'x' }],
    ['NOT_ALLOWED', 'bob', 'interrupt_agent', { target: 'ann.1' }],
    ['NOT_FOUND', 'bob', 'job_kill', { job_id: 'job-1' }],
    ['INVALID_ARGUMENT', 'lead', 'assign_task', { member_name: 'ann.1', task_description: 'x' }],
  ])('%s: %s calls %s with %j', async ([code, as, name, input]) => {
    const stage = await annCalls(call('subagent', job));
    await Promise.all(['ann', 'ann.1'].map(stage.asked));
    await stage.refuses(code, name, input, { as });
  });

  test.for([
    ['ann', 0],
    ['lead', 1],
  ])("when %s interrupts ann's child, ann gets %i notices", async ([as, count]) => {
    const stage = await annCalls(call('subagent', job));
    await Promise.all(['ann', 'ann.1'].map(stage.asked));
    await stage.ok('interrupt_agent', { target: 'ann.1' }, { as });
    expect(stage.inbox('ann').slice(1)).toHaveLength(count);
  });

  test("share_todos gives the board in the parent's name and with its rights, and only a sharer can pass it on", async () => {
    const stage = await annCalls([call('subagent', { ...job, share_todos: true }), call('subagent', job)]);
    await Promise.all(['ann', 'ann.1', 'ann.2'].map(stage.asked));
    await stage.add({}, 'ann.1');
    expect(await stage.update('ann.1', 'task-1', 'claim')).toMatchObject({ createdBy: 'ann', owner: 'ann' });
    await stage.refuses('NOT_ALLOWED', 'team_task_update', stage.change('task-1', 'reassign'), { as: 'ann.1' });

    await stage.ok('subagent', { ...job, share_todos: true }, { as: 'ann.2' });
    expect((await stage.asked('ann.2.1')).tools).not.toContain('team_task_update');
  });
});
