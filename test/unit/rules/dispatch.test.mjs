import { expect, test } from 'vitest';
import { call } from '../../support/script.mjs';
import { openTeam } from '../../support/stage.mjs';

const standings = (stage) => [...stage.team.state.tasks.values()].map(({ status, owner }) => `${status} ${owner}`);

/** The member ends its task with `action`, and then its turn. Gives the request that the task came in. */
async function finish(stage, name, action, fields) {
  const request = await stage.asked(name);
  await stage.answer(request, call('team_task_update', stage.change(stage.member(name).task, action, fields)));
  await stage.say(name, 'Done.');
  return request;
}

test("when a blocker completes after a restart, the next owner wakes once, with task, revision and the blocker's result", async () => {
  const first = await openTeam();
  await first.update('lead', (await first.add()).id, 'claim');
  await first.ok('assign_task', { member_name: 'bob', task_description: 'Use it', blocked_by: ['task-1'] });
  const stage = await first.restart();
  expect(stage.member('bob').status).toBe('idle');
  await stage.update('lead', 'task-1', 'complete', { result: 'the key is 42' });

  const { mail } = await finish(stage, 'bob', 'complete');
  expect(mail).toMatchObject([
    { from: 'muster', content: expect.stringMatching(/task-2.*revision 2.*Use it.*the key is 42/s) },
  ]);
  expect([stage.member('bob').status, stage.inbox('bob').length]).toEqual(['idle', 1]);
});

test('a task waits until its owner is idle and has no started task', async () => {
  const stage = await openTeam();
  await stage.add({ owner: 'ann' });
  await stage.add({ owner: 'ann' });
  await stage.asked('ann');
  await stage.ok('interrupt_agent', { target: 'ann' });
  expect(standings(stage)).toEqual(['in_progress ann', 'pending ann']);

  await stage.send('lead', 'ann', 'go on');
  await stage.say('ann', call('team_task_update', stage.change('task-1', 'complete')));
  const closing = await stage.asked('ann');
  expect(standings(stage)).toEqual(['completed ann', 'pending ann']);
  await stage.answer(closing, 'Done.');
  expect(standings(stage)).toEqual(['completed ann', 'in_progress ann']);
});

test('a task with no owner waits to be claimed', async () => {
  const stage = await openTeam();
  await stage.add();
  expect([standings(stage), stage.team.state.working.size]).toEqual([['pending null'], 0]);
});

test("anyone's tasks go to the first free teammates, longest remaining chain first, after a member's own", async () => {
  const stage = await openTeam(['ann', 'bob', 'cy']);
  await stage.pause();
  const blockers = [[], [], [], ['task-2'], ['task-2'], ['task-3'], ['task-6']];
  for (const blocked_by of blockers) await stage.add({ owner: 'anyone', blocked_by });
  await stage.add({ owner: 'bob' });
  await stage.resume();
  expect(['ann', 'bob', 'cy'].map((name) => stage.member(name).task)).toEqual(['task-3', 'task-8', 'task-2']);
});

test('a task that writes is not given to a free read-only member', async () => {
  const stage = await openTeam([{ name: 'ann', read_only: true }]);
  await stage.add({ owner: 'anyone', write_scopes: ['src'] });
  await stage.add({ owner: 'anyone' });
  await stage.ok('spawn_teammate', { name: 'bob' });
  expect(standings(stage)).toEqual(['in_progress bob', 'in_progress ann']);
});

test('a released task goes to the next teammate, and is never offered to the same one again', async () => {
  const stage = await openTeam();
  await stage.add({ owner: 'ann' });
  await finish(stage, 'ann', 'release');
  expect(standings(stage)).toEqual(['in_progress bob']);
  await finish(stage, 'bob', 'release');
  expect([standings(stage), stage.team.state.working.size]).toEqual([['pending anyone'], 0]);
});

test('a member that stops gives back its started and its pending tasks, and gets no new one', async () => {
  const stage = await openTeam();
  await stage.add({ owner: 'ann' });
  await stage.add({ owner: 'ann' });
  await stage.stop('ann');
  expect(standings(stage)).toEqual(['in_progress bob', 'pending anyone']);
  await stage.asked('bob');
  await stage.refuses('NOT_ALLOWED', 'assign_task', { member_name: 'ann', task_description: 'more' });
});

test('a pause and a restart give no task back', async () => {
  const first = await openTeam();
  await first.add({ owner: 'ann' });
  await first.pause();
  const stage = await first.restart();
  await stage.resume();
  expect(stage.task('task-1')).toMatchObject({ status: 'in_progress', owner: 'ann', revision: 2 });
});

test.for([
  [false, 'in_progress ann'],
  [true, 'in_progress bob'],
])('a reopened task starts again by itself (its owner has stopped: %s)', async ([isStopped, standing]) => {
  const stage = await openTeam();
  await stage.add({ owner: 'ann' });
  await finish(stage, 'ann', 'complete');
  if (isStopped) await stage.stop('ann');
  await stage.update('lead', 'task-1', 'reopen');
  expect(standings(stage)).toEqual([standing]);
});
