import { describe, expect, test } from 'vitest';
import { modelInfo } from '../../support/engine.mjs';
import { call } from '../../support/script.mjs';
import { annCalls, contents, openGoal, openTeam } from '../../support/stage.mjs';

const reportOf = (stage) => stage.team.state.goals.at(-1).report;
const kinds = (stage) => stage.needs().map(({ kind }) => kind);

/** The lead has given ann and bob a job each, and has ended its turn. */
async function planned(give, options) {
  const stage = await openGoal(undefined, options);
  await stage.answer(stage.planning, ['ann', 'bob'].map(give));
  await stage.say('lead', 'Planned.');
  return stage;
}
const byMail = (recipient) => call('send_message', { recipient, content: 'look' });
const byTask = (owner) => call('team_task_create', { subject: 'work', owner });

async function complete(stage, name) {
  await stage.say(
    name,
    call('team_task_update', stage.change(stage.member(name).task, 'complete', { result: `by ${name}` })),
  );
  await stage.say(name, 'Done.');
}

describe('waking the lead', () => {
  test('quiet reports wake it once, when all else has come to rest, and its closing texts go quietly to the user', async () => {
    const stage = await planned(byMail);
    await stage.say('ann', 'A.');
    expect(stage.member('lead').status).toBe('idle');
    await stage.say('bob', 'B.');
    expect(contents((await stage.say('lead', '# Report')).mail)).toEqual(['A.', 'B.']);
    expect(stage.inbox('user')).toMatchObject(
      ['Planned.', '# Report'].map((content) => ({ content, delivery: 'quiet' })),
    );
    expect([reportOf(stage), stage.needs(), stage.team.state.working.size]).toEqual(['# Report', [], 0]);
  });

  test('completed tasks are news, with their results', async () => {
    const stage = await planned(byTask);
    for (const name of ['ann', 'bob']) await complete(stage, name);
    expect(contents((await stage.asked('lead')).mail)).toEqual([
      expect.stringMatching(/by ann.*by bob.*No task is open/s),
    ]);
  });

  test("a teammate's new task is news", async () => {
    const stage = await planned(byMail);
    await stage.say('ann', call('team_task_create', { subject: 'found a bug' }));
    for (const name of ['ann', 'bob']) await stage.say(name, 'Done.');
    expect((await stage.asked('lead')).mail.at(-1).content).toMatch(/Still open.*found a bug/s);
  });

  test('wakeup mail and a failure wake it while others work', async () => {
    const stage = await planned(byMail);
    await stage.send('bob', 'lead', 'Which?');
    expect(contents((await stage.say('lead', 'Hm.')).mail)).toEqual(['Which?']);
    await stage.keepFailing('ann', new Error('boom'), [1000, 3000]);
    expect((await stage.asked('lead')).mail[0].content).toContain('ann has failed');
  });

  test('reports that do not fit one request are all read before the goal ends', async () => {
    const stage = await planned(byMail, { models: [modelInfo('test/small', { maxInputTokens: 40_000 })] });
    for (const name of ['ann', 'bob']) await stage.say(name, 'x'.repeat(20_000));
    await stage.say('lead', 'Half.');
    expect(reportOf(stage)).toBeUndefined();
    expect((await stage.say('lead', 'All.')).mail).toMatchObject([{ from: 'bob' }]);
    expect(reportOf(stage)).toBe('All.');
  });

  test('what it has seen on the board for itself does not wake it again', async () => {
    const stage = await openGoal();
    await stage.add({ owner: 'ann' });
    await complete(stage, 'ann');
    await stage.answer(stage.planning, call('list_teammates'));
    await stage.say('lead', 'Report.');
    expect(reportOf(stage)).toBe('Report.');
  });

  test.for(['list_teammates', 'team_task_list', 'wait_agent'])(
    '%s from outside, in its name, does not use up its news',
    async (name) => {
      const stage = await planned(byTask);
      await stage.say('ann', call('team_task_update', stage.change('task-1', 'complete')));
      await stage.say('bob', call('team_task_update', stage.change('task-2', 'complete')));
      const closing = await Promise.all(['ann', 'bob'].map(stage.asked));
      await stage.ok(name);
      for (const request of closing) await stage.answer(request, 'Done.');
      expect([reportOf(stage), stage.member('lead').status]).toEqual([
        undefined,
        expect.stringMatching(/working|waiting/),
      ]);
    },
  );

  test.for([
    ['stops', (stage) => stage.stop('bob', 'user')],
    ['interrupts', (stage) => stage.ok('interrupt_agent', { target: 'bob' }, { as: 'user' })],
  ])('when the user %s the last worker, the plan is not taken for the report', async ([, intervene]) => {
    const stage = await openGoal(['bob']);
    await stage.answer(stage.planning, byMail('bob'));
    await stage.say('lead', 'Planned.');
    await stage.asked('bob');
    await intervene(stage);
    expect(reportOf(stage)).toBeUndefined();
    expect((await stage.say('lead', 'Cut short.')).mail[0].content).toContain('bob');
    expect(reportOf(stage)).toBe('Cut short.');
  });

  test('an interrupted lead is not woken by the news that it had, and its goal stays open', async () => {
    const stage = await openGoal();
    await stage.add({}, 'ann');
    await stage.send('ann', 'lead', 'psst', { delivery: 'quiet' });
    await stage.ok('interrupt_agent', { target: 'lead' }, { as: 'user' });
    expect([stage.member('lead').status, reportOf(stage), kinds(stage)]).toEqual(['idle', undefined, ['stalled']]);
  });
});

describe('asking the user', () => {
  test('a stalled board waits for the user, and closing its last task brings a true report', async () => {
    const stage = await openGoal();
    await stage.add();
    expect(stage.needs()).toEqual([]);
    await stage.answer(stage.planning, 'Planned.');
    expect(stage.needs()).toEqual([{ kind: 'stalled', openTasks: 1 }]);
    await stage.update('user', 'task-1', 'delete');
    await stage.say('lead', 'Dropped.');
    expect([reportOf(stage), stage.needs()]).toEqual(['Dropped.', []]);
  });

  test("the lead's question keeps the goal open until it is answered", async () => {
    const stage = await openGoal();
    await stage.answer(stage.planning, call('send_message', { recipient: 'user', content: 'Which?' }));
    await stage.say('lead', 'Asked.');
    expect(stage.needs()).toMatchObject([{ kind: 'question', message: { from: 'lead', content: 'Which?' } }]);
    await stage.goal('That one.');
    await stage.say('lead', 'Report.');
    expect([stage.team.state.goals.length, reportOf(stage), stage.needs()]).toEqual([1, 'Report.', []]);
  });

  test("an outside lead's mail waits for the user once the team is at rest, until it is read", async () => {
    const stage = await annCalls('Found it.');
    expect(stage.needs()).toEqual([{ kind: 'lead-mail', count: 1 }]);
    await stage.ok('read_inbox');
    expect(stage.needs()).toEqual([]);
  });

  test('a pause, an approval and a question are listed together, over a restart, and go with their member', async () => {
    const first = await annCalls([
      call('send_message', { recipient: 'user', content: 'May I?' }),
      call('run_command', { command: 'touch a' }),
    ]);
    await first.until(({ approvals }) => approvals.size > 0);
    const stage = await first.restart();
    expect(kinds(stage)).toEqual(['paused', 'approval', 'question']);
    await stage.stop('ann');
    expect(kinds(stage)).toEqual(['paused']);
  });

  test('quiet mail to the user asks nothing, and neither does an archived team', async () => {
    const stage = await openTeam();
    await stage.send('ann', 'user', 'note', { delivery: 'quiet' });
    expect(stage.needs()).toEqual([]);
    await stage.send('ann', 'lead', 'unread');
    await stage.ok('team_shutdown');
    expect(stage.needs()).toEqual([]);
  });
});
