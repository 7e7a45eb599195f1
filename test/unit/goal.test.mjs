import { expect, test } from 'vitest';
import { startRig } from '../support/rig.mjs';
import { call } from '../support/script.mjs';
import { contents, openGoal, openStage, openTeam } from '../support/stage.mjs';

test('a lead staffs a team, dependent tasks run by themselves, and the goal ends with its report', async () => {
  const lead = ({ step, mail }) => {
    if (step > 0) return mail.length > 0 ? '# Report' : 'Planned.';
    return [
      call('team_create', { team_name: 'pair', members: [{ name: 'ann' }, { name: 'bob' }] }),
      call('team_task_create', { subject: 'first', owner: 'ann' }),
      call('team_task_create', { subject: 'second', owner: 'bob', blocked_by: ['task-1'] }),
    ];
  };
  const teammate = ({ member, step }) => {
    if (step > 0) return 'Done.';
    const task_id = member === 'ann' ? 'task-1' : 'task-2';
    return [
      call('run_command', { command: `echo ${member} >> order.txt` }),
      call('team_task_update', { task_id, expected_revision: 2, action: 'complete', result: `by ${member}` }),
    ];
  };
  const rig = await startRig({
    settings: { permissions: 'auto' },
    script: (seen) => (seen.member === 'lead' ? lead(seen) : teammate(seen)),
  });

  await rig.goal('do both');
  await rig.rest();

  expect(rig.team.state.goals).toMatchObject([{ text: 'do both', attachments: [], report: '# Report' }]);
  expect(rig.read('order.txt')).toBe('ann\nbob\n');
  expect(rig.requestsOf('bob')[0].mail[0].content).toContain('by ann');
  expect(
    rig.requests
      .map(({ member }) => member)
      .sort()
      .join(),
  ).toBe('ann,ann,bob,bob,lead,lead,lead');
});

const attachments = [{ name: 'a.ts:1-2', content: 'let a;' }];

test('attachments are stored with the goal, for the lead, teammates and subagents to read', async () => {
  const first = await openStage({ settings: { resume: 'always' } });
  await first.goal('fix this', { attachments });
  const stage = await first.restart();
  await stage.ok('spawn_teammate', { name: 'ann', prompt: 'go', read_only: true });
  await stage.ok('subagent', { description: 'dig', prompt: 'dig' });
  for (const name of ['lead', 'ann', 'lead.1']) {
    await stage.say(name, call('read_goal'));
    expect((await stage.asked(name)).results[0].value).toEqual({ goal: 'fix this', attachments });
  }
  expect(stage.requestsOf('ann')[0].messages[0].text).toMatch(/fix this.*a\.ts:1-2/s);
});

test('an outside lead gets a goal and its attachments as mail', async () => {
  const stage = await openTeam();
  await stage.goal('fix this', { attachments });
  expect((await stage.ok('read_inbox')).messages).toMatchObject([
    { from: 'user', content: 'fix this' },
    { from: 'user', subject: 'a.ts:1-2', content: 'let a;' },
  ]);
});

test('a finished team makes no request, after a restart either, and a second goal continues it', async () => {
  const first = await openGoal(['ann'], { settings: { resume: 'always' } });
  await first.answer(first.planning, 'First report.');
  const stage = await first.restart();
  expect([stage.team.state.working.size, stage.team.state.budget.used.requests]).toEqual([0, 1]);

  expect((await stage.goal('second goal')).state.roster).toHaveLength(2);
  expect(contents((await stage.say('lead', 'Second report.')).allMail)).toEqual(['the goal', 'second goal']);
  expect(stage.team.state.goals.map(({ report }) => report)).toEqual(['First report.', 'Second report.']);
});

test('a failed lead asks for the user, whose next words bring it back with its history', async () => {
  const stage = await openGoal([]);
  stage.planning.fail(new Error('boom'));
  for (const ms of [1000, 3000]) {
    await stage.elapse(ms);
    (await stage.asked('lead')).fail(new Error('boom'));
  }
  await stage.rest();
  expect(stage.needs()).toEqual([{ kind: 'lead-failed', error: expect.stringContaining('boom') }]);

  await stage.goal('try again');
  expect(contents((await stage.say('lead', 'Report.')).allMail)).toEqual(['the goal', 'try again']);
  expect(stage.team.state.goals).toMatchObject([{ text: 'the goal', attachments: [], report: 'Report.' }]);
});

test.for([
  ['no text', 'INVALID_ARGUMENT', { text: ' ' }, {}],
  ['too long a text', 'LIMIT', { text: 'x'.repeat(256 * 1024 + 1) }, {}],
  ['too long an attachment', 'LIMIT', { attachments: [{ name: 'a', content: 'x'.repeat(256 * 1024 + 1) }] }, {}],
  ['no model', 'MODEL_UNAVAILABLE', {}, { models: [] }],
])('a goal with %s is %s, and leaves no team', async ([, code, request, options]) => {
  const stage = await openStage(options);
  await expect(stage.goal('go', request)).rejects.toMatchObject({ code });
  expect((await stage.restart()).teams.all()).toEqual([]);
});
