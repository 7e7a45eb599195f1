import { describe, expect, test } from 'vitest';
import { enlist, stopMember } from '../../../src/team/members/roster';
import { call } from '../../support/script.mjs';
import { contents, openGoal, openTeam } from '../../support/stage.mjs';

describe('names', () => {
  test.for([
    ...['', 'a b', 'a.b', 'a/b', 'ann\n', 'x'.repeat(65)].map((name) => [name, 'INVALID_ARGUMENT']),
    ...['ANN', 'user', 'Lead', 'team-lead', 'team_lead', 'anyone', 'muster'].map((name) => [name, 'NAME_TAKEN']),
  ])('%j is %s', async ([name, code]) => {
    await (await openTeam(['ann'])).refuses(code, 'spawn_teammate', { name });
  });

  test('a name keeps its spelling and is matched in any case', async () => {
    const names = ['Ann-1_b', 'x'.repeat(64), 'constructor', '__proto__', '7'];
    const stage = await openTeam(names);
    for (const name of names) expect((await stage.send('lead', name.toUpperCase(), 'hi')).message.to).toBe(name);
  });

  test.for(['team-lead', 'Team_Lead', 'LEAD'])('%s names the lead', async (name) => {
    const stage = await openTeam();
    expect((await stage.send('ann', name, 'hi')).message.to).toBe('lead');
    expect((await stage.send(name, 'USER', 'hi')).message).toMatchObject({ from: 'lead', to: 'user' });
  });
});

describe('spawn_teammate', () => {
  test('a prompt starts work, and without one the teammate is idle', async () => {
    const stage = await openTeam(['bob']);
    const traits = { role: 'tester', description: 'finds faults', instructions: 'Be brief.', cwd: '.' };
    await stage.ok('spawn_teammate', { name: 'ann', prompt: 'go', ...traits });
    const { mail, messages } = await stage.asked('ann');
    expect(mail).toEqual([{ id: 'msg-1', from: 'lead', content: 'go' }]);
    for (const text of ['tester', 'finds faults', 'Be brief.', 'Name: crew', '- bob', 'read_file']) {
      expect(messages[0].text).toContain(text);
    }
    expect([stage.member('ann').status, stage.member('bob').status]).toEqual(['working', 'idle']);
  });

  test('cwd must be a folder of the workspace, and paths start there', async () => {
    const stage = await openTeam([], { files: { 'pkg/a.txt': 'inside' } });
    expect((await stage.refused('spawn_teammate', { name: 'ann', cwd: '..' })).message).toContain('..');
    await stage.ok('spawn_teammate', { name: 'ann', cwd: 'pkg', prompt: 'go' });
    await stage.say('ann', call('read_file', { path: 'a.txt' }));
    expect((await stage.asked('ann')).results[0].output).toContain('inside');
  });

  test("context fork gives the lead's finished turns and not its current one; fresh gives none", async () => {
    const stage = await openGoal([]);
    await stage.answer(stage.planning, 'FINISHED');
    await stage.goal('CURRENT');
    await stage.say('lead', [
      call('spawn_teammate', { name: 'ann', prompt: 'go', context: 'fork' }),
      call('spawn_teammate', { name: 'bob', prompt: 'go' }),
    ]);
    const [ann, bob] = [await stage.asked('ann'), await stage.asked('bob')];
    expect(contents(ann.allMail)).toEqual(['the goal', 'go']);
    expect(ann.messages.filter(({ role }) => role === 'assistant')).toMatchObject([{ text: 'FINISHED' }]);
    expect(JSON.stringify(ann.messages)).not.toContain('You are the lead');
    expect([contents(bob.allMail), bob.step]).toEqual([['go'], 0]);
  });

  test('only live teammates count against muster.maxTeammates, also when spawned at once', async () => {
    const stage = await openTeam(['ann'], { settings: { maxTeammates: 2 } });
    const results = await Promise.all(['bob', 'cy'].map((name) => stage.callTool('spawn_teammate', { name })));
    expect(results.map(({ error }) => error?.code)).toEqual([undefined, 'LIMIT']);
    await stage.stop('ann');
    await stage.ok('spawn_teammate', { name: 'cy' });
    await stage.refuses('LIMIT', 'spawn_teammate', { name: 'ann' });
  });

  test('a stopped member comes back with its history, its profile and its kept mail, and knows that its task is gone', async () => {
    const stage = await openTeam([{ name: 'Ann', read_only: true, role: 'critic', prompt: 'first' }]);
    await stage.say('Ann', 'REMEMBERED');
    await stage.stop('ann');
    await stage.send('lead', 'ann', 'kept', { delivery: 'quiet' });
    const { member } = await stage.ok('spawn_teammate', { name: 'ann', prompt: 'again' });
    const { allMail, messages, tools } = await stage.asked('Ann');

    expect(member).toMatchObject({ name: 'Ann', role: 'critic' });
    expect(contents(allMail)).toEqual(['first', 'kept', 'again']);
    expect(JSON.stringify(messages)).toMatch(/REMEMBERED.*went back to the board/);
    expect(tools).not.toContain('write_file');
    expect(stage.team.state.roster).toHaveLength(2);
  });
});

test('list_teammates has the lead too, a preview of each result, and the open tasks', async () => {
  const stage = await openTeam([{ name: 'ann', prompt: 'go' }, 'bob']);
  await stage.say('ann', 'r'.repeat(5000));
  await stage.add({ owner: 'bob' });
  await stage.update('lead', (await stage.add()).id, 'delete');
  const { members, tasks } = await stage.ok('list_teammates', {}, { as: 'bob' });
  expect(members).toMatchObject([
    { name: 'lead', unread: 1 },
    { name: 'ann', status: 'idle', result: `${'r'.repeat(399)}…` },
    { name: 'bob', task: 'task-1' },
  ]);
  expect(tasks).toMatchObject([{ id: 'task-1' }]);
});

test("write_todos replaces the member's own checklist", async () => {
  const stage = await openTeam([{ name: 'ann', prompt: 'go' }]);
  const todos = [
    { content: 'read', status: 'completed' },
    { content: 'write', status: 'in_progress' },
  ];
  await stage.say('ann', [call('write_todos', { todos: todos.slice(1) }), call('write_todos', { todos })]);
  expect((await stage.asked('ann')).results[1].output).toBe('1 of 2 done.');
  expect((await stage.restart()).team.state.roster.map((member) => member.todos)).toEqual([[], todos]);
});

test('stopping a member returns, even if it is brought back before its stop is synced', async () => {
  const stage = await openTeam(['ann']);
  const ann = stage.team.state.members.get('ann');
  const stopping = stage.stop('ann');
  await stage.until(() => ann.life === 'leaving');
  await stage.team.commit('user', (change) => {
    stopMember(change, ann);
    enlist(change, [{ profile: ann.profile }], 1);
  });
  expect((await stopping).member.status).toBe('idle');
});
