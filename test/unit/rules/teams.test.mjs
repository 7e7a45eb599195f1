import { expect, test } from 'vitest';
import { call } from '../../support/script.mjs';
import { contents, openGoal, openStage, openTeam } from '../../support/stage.mjs';

test('with no team, a call is NO_TEAM', async () => {
  const stage = await openStage();
  expect(await stage.refuses('NO_TEAM', 'list_teammates')).toContain('team_create');
});

test.for([
  ['INVALID_ARGUMENT', { members: [{ name: 'ann' }, { name: 'b b' }] }],
  ['NAME_TAKEN', { members: [{ name: 'ann' }, { name: 'ANN' }] }],
  ['MODEL_UNAVAILABLE', { members: [{ name: 'ann' }, { name: 'bob', model: 'nonsense' }] }],
  ['MODEL_UNAVAILABLE', { default_model: 'nonsense' }],
])('a team_create that is %s for %j leaves no team, on disk either', async ([code, input]) => {
  const stage = await openStage();
  await stage.refuses(code, 'team_create', { team_name: 'crew', ...input });
  expect((await stage.restart()).teams.all()).toEqual([]);
});

test('of concurrent calls of team_create, one makes a team', async () => {
  const stage = await openStage();
  const results = await Promise.all(['a', 'b', 'c'].map((team_name) => stage.callTool('team_create', { team_name })));
  expect(results.map(({ error }) => error?.code)).toEqual([undefined, 'TEAM_ACTIVE', 'TEAM_ACTIVE']);
  expect(stage.teams.all()).toHaveLength(1);
});

test("a team started by a subagent call has only its lead until that lead's team_create names it", async () => {
  const stage = await openStage();
  await stage.ok('subagent', { description: 'look', prompt: 'look' });
  const { id } = stage.team;
  expect((await stage.ok('list_teammates')).members).toMatchObject([{ name: 'lead' }]);
  expect((await stage.ok('team_create', { team_name: 'crew' })).team).toMatchObject({ id, name: 'crew' });
});

test('a lead names the team of its goal once, and its next request has the name', async () => {
  const stage = await openGoal([]);
  expect(stage.team.state.name).toBe('the goal');
  await stage.answer(stage.planning, [
    call('team_create', { team_name: 'crew' }),
    call('spawn_team', { team_name: 'x' }),
  ]);
  const { results, messages } = await stage.asked('lead');
  expect(results[1].output).toMatch(/^TEAM_ACTIVE/);
  expect(messages.at(-1).text).toContain('Name: crew');
});

test('the newest team is selected until the user picks another, and a goal goes to the selected one', async () => {
  const stage = await openStage({ script: () => 'Done.' });
  const first = await stage.goal('one');
  const second = await stage.goal('two', { newTeam: true });
  expect(await stage.goal('three')).toBe(second);
  stage.teams.select(first);
  expect(await stage.goal('four')).toBe(first);
});

test('a team is as new as its team_create, whatever its caller asked before', async () => {
  const stage = await openStage();
  await stage.ok('resolve_model', { model_name: 'scripted' });
  expect(stage.teams.all()).toEqual([]);
  await stage.goal('older');
  await stage.asked('lead');
  const before = Date.now();
  await stage.ok('team_create', { team_name: 'newer' });
  expect(stage.teams.all().find(({ state }) => state.name === 'newer').state.createdAt).toBeGreaterThanOrEqual(before);
});

test('callTool goes to the team that it created, else to the selected one, unless it names one', async () => {
  const stage = await openTeam(['ann']);
  const other = await stage.goal('go', { newTeam: true });
  const size = async (options) => (await stage.ok('list_teammates', {}, options)).members.length;
  expect([await size(), await size({ team: other.id })]).toEqual([2, 1]);
  await stage.ok('team_shutdown');
  expect(await size()).toBe(1);
});

test('an archived team is NO_TEAM unless named, and is then readable, with nothing erased or marked', async () => {
  const first = await openTeam([{ name: 'ann', prompt: 'go' }]);
  const team = first.team.id;
  await first.asked('ann');
  await first.send('ann', 'lead', 'kept');
  await first.ok('team_shutdown');

  for (const stage of [first, undefined]) {
    const { ok, refused } = stage ?? (await first.restart());
    expect((await refused('list_teammates')).code).toBe('NO_TEAM');
    expect((await ok('list_teammates', {}, { team })).members.map(({ status }) => status)).toEqual([
      'stopped',
      'stopped',
    ]);
    expect(contents((await ok('read_inbox', {}, { team })).messages)).toEqual(['kept']);
    expect((await refused('team_task_create', { subject: 'x' }, { team })).code).toBe('READ_ONLY');
  }
});

test('after team_shutdown the same caller can create another team', async () => {
  const stage = await openTeam();
  await stage.ok('team_shutdown');
  expect((await stage.ok('team_create', { team_name: 'crew' })).members).toHaveLength(1);
});

test("a lead that shuts its team down has that call's true result, and makes no more requests", async () => {
  const stage = await openGoal();
  const { state } = stage.team;
  await stage.answer(stage.planning, [call('team_shutdown'), call('team_task_create', { subject: 'late' })]);
  await stage.rest();
  expect(state.roster[0].transcript.slice(-2).map(({ failed }) => failed)).toEqual([false, true]);
  expect(state).toMatchObject({ archived: true, budget: { used: { requests: 1 } } });
  expect(state.tasks.size).toBe(0);
});
