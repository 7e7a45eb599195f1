import { describe, expect, test } from 'vitest';
import { openTeam } from '../../support/stage.mjs';

/** Paused, so that no task starts by itself. */
async function board(members) {
  const stage = await openTeam(members);
  await stage.pause();
  stage.denies = (code, as, ...what) => stage.refuses(code, 'team_task_update', stage.change(...what), { as });
  return stage;
}

describe('rights', () => {
  const FIELDS = { edit: { subject: 'new' }, set_dependencies: { blocked_by: [] } };

  test.for([
    ['complete', ['owner']],
    ['release', ['owner']],
    ['edit', ['owner', 'creator']],
    ['set_dependencies', ['owner', 'creator']],
    ['reassign', []],
    ['reopen', ['owner']],
    ['delete', ['owner', 'creator']],
  ])('%s is for the lead, the user and %j, and adds 1 to the revision', async ([action, allowed]) => {
    const stage = await board(['owner', 'creator', 'other']);
    for (const as of ['lead', 'user', 'owner', 'creator', 'other']) {
      const { id } = await stage.add({}, 'creator');
      await stage.update('owner', id, 'claim');
      if (action === 'reopen') await stage.update('owner', id, 'complete');
      const { revision } = stage.task(id);
      if (['lead', 'user', ...allowed].includes(as)) {
        expect((await stage.update(as, id, action, FIELDS[action])).revision).toBe(revision + 1);
      } else {
        await stage.denies('NOT_ALLOWED', as, id, action, FIELDS[action]);
      }
    }
  });

  test('a teammate may give a new task only to itself', async () => {
    const stage = await board();
    expect(await stage.add({ owner: 'ANN' }, 'ann')).toMatchObject({ owner: 'ann', createdBy: 'ann' });
    for (const owner of ['bob', 'anyone']) {
      await stage.refuses('NOT_ALLOWED', 'team_task_create', { subject: 'x', owner }, { as: 'ann' });
    }
  });

  test('a read-only member gets a task that writes by no route', async () => {
    const stage = await board([{ name: 'ann', read_only: true }]);
    await stage.refuses('NOT_ALLOWED', 'team_task_create', { subject: 'x', owner: 'ann', write_scopes: ['src'] });
    await stage.add({ write_scopes: ['src'] });
    await stage.denies('NOT_ALLOWED', 'ann', 'task-1', 'claim');
    await stage.denies('NOT_ALLOWED', 'lead', 'task-1', 'reassign', { owner: 'ann' });
    await stage.add({ owner: 'ann' });
    await stage.denies('NOT_ALLOWED', 'lead', 'task-2', 'edit', { write_scopes: ['src'] });
  });
});

describe('actions', () => {
  test('a stale revision is refused with the current one', async () => {
    const stage = await board();
    await stage.add();
    await stage.update('ann', 'task-1', 'claim');
    const message = await stage.denies('STALE_REVISION', 'ann', 'task-1', 'complete', { expected_revision: 1 });
    expect(message).toMatch(/revision 2.*in_progress.*ann/);
  });

  test('of eight members that claim one task, one wins', async () => {
    const names = [...'abcdefgh'];
    const stage = await board(names);
    await stage.add();
    const claim = stage.change('task-1', 'claim');
    const results = await Promise.all(names.map((as) => stage.callTool('team_task_update', claim, { as })));
    expect(results.map(({ error }) => error?.code)).toEqual([undefined, ...Array(7).fill('STALE_REVISION')]);
    expect(stage.task('task-1')).toMatchObject({ owner: 'a', status: 'in_progress', revision: 2 });
    expect(await stage.denies('ALREADY_CLAIMED', 'b', 'task-1', 'claim')).toContain("a's");
  });

  test.for([
    ['ann', 'claim'],
    ['ann', 'complete'],
    ['lead', 'complete'],
    ['user', 'complete'],
  ])('%s cannot %s a blocked task, and is told the blocker', async ([as, action]) => {
    const stage = await board();
    await stage.add();
    expect(await stage.add({ owner: 'ann', blocked_by: ['task-1'] })).toMatchObject({ ready: false });
    expect(await stage.denies('BLOCKED', as, 'task-2', action)).toContain('task-1');
  });

  test.for([
    [[], ['complete', 'release', 'reopen']],
    [['claim'], ['reopen']],
    [
      ['claim', 'complete'],
      ['claim', 'complete', 'release', 'reassign'],
    ],
    [['delete'], ['claim', 'complete', 'release', 'edit', 'set_dependencies', 'reassign', 'reopen', 'delete']],
  ])('after %j, each of %j is INVALID_TRANSITION', async ([steps, actions]) => {
    const stage = await board();
    await stage.add();
    for (const step of steps) await stage.update('lead', 'task-1', step);
    for (const action of actions) await stage.denies('INVALID_TRANSITION', 'lead', 'task-1', action);
  });

  test('edit replaces the fields that it is given, and needs one', async () => {
    const stage = await board();
    await stage.add({ description: 'kept', write_scopes: ['old'] });
    const task = await stage.update('lead', 'task-1', 'edit', { subject: 'new', write_scopes: ['./src\\a/', 'src/a'] });
    expect(task).toMatchObject({ subject: 'new', description: 'kept', writeScopes: ['src/a'] });
    await stage.denies('INVALID_ARGUMENT', 'lead', 'task-1', 'edit');
    for (const scope of ['../x', 'a/../../x', '/etc', 'C:\\x']) {
      await stage.denies('INVALID_ARGUMENT', 'lead', 'task-1', 'edit', { write_scopes: [scope] });
    }
  });

  test.for([
    ['task-1', 'DEPENDENCY_CYCLE'],
    ['task-3', 'DEPENDENCY_CYCLE'],
    ['task-4', 'NOT_FOUND'],
    ['task-9', 'NOT_FOUND'],
  ])('in a chain of three with a deleted fourth, making the first wait for %s is %s', async ([blocker, code]) => {
    const stage = await board();
    for (const blocked_by of [[], ['task-1'], ['task-2'], []]) await stage.add({ blocked_by });
    await stage.update('lead', 'task-4', 'delete');
    await stage.denies(code, 'lead', 'task-1', 'set_dependencies', { blocked_by: [blocker] });
  });

  test.for([[[]], [['claim']]])('reassign after %j tells the old owner and refuses its updates', async ([steps]) => {
    const stage = await board();
    await stage.add({ owner: 'ann' });
    for (const step of steps) await stage.update('ann', 'task-1', step);
    expect(await stage.update('lead', 'task-1', 'reassign', { owner: 'bob' })).toMatchObject({
      status: 'pending',
      owner: 'bob',
    });
    expect(stage.inbox('ann')).toMatchObject([{ content: expect.stringMatching(/task-1.*no longer yours/) }]);
    await stage.denies('NOT_ALLOWED', 'ann', 'task-1', 'complete');
    await stage.denies('ALREADY_CLAIMED', 'ann', 'task-1', 'claim');
  });

  test('reopen keeps the owner, blocks pending dependents again, and lets started ones go on', async () => {
    const stage = await board();
    for (const blocked_by of [[], ['task-1'], ['task-1']]) await stage.add({ blocked_by });
    await stage.update('ann', 'task-1', 'claim');
    expect((await stage.update('ann', 'task-1', 'complete', { result: 'r' })).result).toBe('r');
    await stage.update('bob', 'task-2', 'claim');
    expect(await stage.update('ann', 'task-1', 'reopen')).toMatchObject({ status: 'pending', owner: 'ann' });
    expect(stage.task('task-3').ready).toBe(false);
    await stage.update('bob', 'task-2', 'complete');
  });

  test('delete is refused while another task depends on it, and ids are never reused', async () => {
    const stage = await board();
    for (const blocked_by of [[], ['task-1']]) await stage.add({ blocked_by });
    expect(await stage.denies('HAS_DEPENDENTS', 'lead', 'task-1', 'delete')).toContain('task-2');
    for (const id of ['task-2', 'task-1']) await stage.update('lead', id, 'delete');
    expect((await stage.add()).id).toBe('task-3');
    expect((await stage.ok('team_task_get', { task_id: 'task-1' })).task.status).toBe('deleted');
  });
});

test.for([
  ['src', 'src/a.ts', true],
  ['src/a.ts', 'src/**', true],
  ['.', 'docs', true],
  ['src', 'src2', false],
])('write scopes %s and %s overlap: %s, as a warning on both while one runs', async ([one, other, overlap]) => {
  const stage = await board();
  for (const scope of [one, other]) await stage.add({ write_scopes: [scope] });
  const warnings = () => ['task-1', 'task-2'].flatMap((id) => stage.task(id).warnings);
  expect(warnings()).toEqual([]);
  await stage.update('ann', 'task-1', 'claim');
  expect(warnings()).toEqual(overlap ? [expect.stringContaining('task-2'), expect.stringContaining('task-1')] : []);
  await stage.update('ann', 'task-1', 'complete');
  expect(warnings()).toEqual([]);
});

test('team_task_list filters, leaves out deleted tasks, and gives pages of 50', async () => {
  const stage = await board();
  for (const fields of [{ owner: 'ann' }, { owner: 'anyone', blocked_by: ['task-1'] }, {}]) await stage.add(fields);
  await stage.update('lead', 'task-3', 'delete');
  const list = async (input) => (await stage.ok('team_task_list', input)).tasks.map(({ id }) => Number(id.slice(5)));
  const filters = [{}, { status: 'deleted' }, { owner: 'ANN' }, { owner: 'anyone' }, { ready: true }, { ready: false }];
  expect(await Promise.all(filters.map(list))).toEqual([[1, 2], [3], [1], [2], [1], [2]]);

  await Promise.all(Array.from({ length: 50 }, () => stage.add()));
  const { tasks, nextCursor } = await stage.ok('team_task_list');
  expect([tasks.length, await list({ cursor: nextCursor })]).toEqual([50, [52, 53]]);
});
