import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { takeCommands } from '../../../src/team/merging/trial';
import { call } from '../../support/script.mjs';
import { answer, openProject, problemOf, tried } from './checked-project.mjs';
import { commands, notebook, openWorkshop, read, run, write } from './workshop.mjs';

const goal = 'the goal';

test.for([
  [{ check: 'no-such-runner' }, { step: 'check', cause: 'missing' }, 'no-such-runner: command not found'],
  [{ setup: 'echo no network; false', check: 'true' }, { step: 'setup', cause: 'failed' }, 'no network'],
  [{ setup: 'sleep 300' }, { step: 'setup', cause: 'timeout' }, 'timed out'],
  [{ check: 'echo it is broken; false' }, { step: 'check', cause: 'failed' }, 'it is broken'],
  [{ check: 'sleep 300' }, { step: 'check', cause: 'timeout' }, 'timed out'],
])('as a goal starts, %j is one entry in the queue: %j', async ([fields, problem, printed]) => {
  const checkTimeoutMs = problem.cause === 'timeout' ? 200 : 60_000;
  const shop = await openProject(fields, { goal, settings: { checkTimeoutMs } });
  await problemOf(shop);

  expect(shop.needs()).toMatchObject([
    { kind: 'check-problem', problem: { ...problem, output: expect.stringContaining(printed) } },
  ]);
  expect(shop.inbox('user')).toEqual([]);
});

test("the trial runs on the user's uncommitted files, holds no question up, and leaves readers where they are", async () => {
  const [gate, seen] = [notebook(), notebook()];
  const shop = await openProject({ check: `cat a.txt >> ${seen.path}; ${gate.awaited}; false` }, { goal });
  await expect.poll(seen.lines, { timeout: 20_000 }).toEqual(['a']);
  writeFileSync(join(shop.root, 'a.txt'), 'newer\n');
  expect((await shop.act('lead', read('a.txt')))[0]).toContain('newer');
  await shop.endTurn('lead', 'The answer.');
  await shop.until(({ goals }) => goals[0].report);
  gate.open();
  await tried(shop);
  expect(shop.needs()).toEqual([]);

  await shop.goal('the next goal');
  await problemOf(shop);
  expect(seen.lines().at(-1)).toBe('newer');
});

test('a repository in the middle of a merge does not pause a question', async () => {
  const shop = await openProject({ check: 'true' }, { goal });
  await shop.endTurn('lead');
  await tried(shop);
  writeFileSync(join(shop.root, '.git/MERGE_HEAD'), `${shop.state.result.head}\n`);
  await shop.goal('a question');
  await tried(shop);
  await shop.endTurn('lead', 'The answer.');
  await shop.rest();

  expect([shop.state.pause, shop.state.goals[1].report]).toEqual([undefined, 'The answer.']);
});

test('commands are offered as a goal starts, run only once agreed to, and are not asked for after a question', async () => {
  const shop = await openWorkshop({ goal, files: { Makefile: 'test:' } });
  await tried(shop);
  expect(shop.needs()).toMatchObject([{ kind: 'project-commands' }]);
  expect(shop.state.result).toBeUndefined();
  await shop.endTurn('lead');
  await shop.rest();
  expect(shop.needs()).toEqual([]);

  await shop.goal('the next goal');
  await shop.until(({ offeredCommands }) => offeredCommands);
  shop.settings.projectCommands = commands({ check: 'false' });
  await shop.team.commit('user', (change) => takeCommands(change, shop.settings.projectCommands));
  expect(await problemOf(shop)).toMatchObject({ command: 'false' });
});

test('work waits while the setup fails, and Retry sets every worktree up again and checks the work', async () => {
  const network = notebook();
  const shop = await openProject(
    { setup: `mkdir .venv && test -e ${network.path} && echo yes > ready`, check: 'test -e ready' },
    { goal },
  );
  await shop.add({ owner: 'ann' });
  await shop.act('ann', run('true'));
  await shop.act('lead', run('true'));
  await shop.handIn('ann', 'task-1', write('one', '1'));
  await problemOf(shop);
  expect(shop.needs()).toHaveLength(1);
  expect(shop.inbox('user')).toEqual([]);

  network.open();
  await answer(shop, 'retry');
  expect(await shop.judged('task-1')).toMatchObject({ status: 'completed', verdict: { outcome: 'passed' } });
  expect(await shop.act('lead', run('cat ready'))).toEqual(['yes\n[exit code 0]']);
  expect(shop.needs()).toEqual([]);
});

test('other commands are tried in place of those that failed', async () => {
  const shop = await openProject({ check: 'no-such-runner' });
  await shop.add({ owner: 'ann' });
  await shop.handIn('ann', 'task-1', write('one', '1'));
  await problemOf(shop);
  shop.settings.projectCommands = commands({ check: 'test -e a.txt' });
  await shop.team.commit('user', (change) => takeCommands(change, shop.settings.projectCommands));

  expect((await shop.judged('task-1')).verdict.summary).toBe('The check passed: test -e a.txt');
});

test.for([
  [{ check: 'false' }, 'The check fails already: false'],
  [{ setup: 'false', check: 'true' }, 'The setup fails: false'],
  [{ check: 'sleep 300' }, 'The check times out: sleep 300'],
])('with %j the user is asked once, also across a restart, and the verdicts say why', async ([fields, why]) => {
  const checkTimeoutMs = why.includes('times out') ? 200 : 60_000;
  const first = await openProject(fields, { settings: { checkTimeoutMs } });
  await first.add({ owner: 'ann' });
  await first.handIn('ann', 'task-1', write('one', '1'));
  await problemOf(first);
  expect(first.task('task-1').status).toBe('verifying');
  await answer(first, 'go-on');
  await first.judged('task-1');
  await first.rest();
  const shop = await first.restart();
  await shop.deliver('bob', write('two', '2'));
  await shop.rest();

  const verdict = { outcome: 'unchecked', summary: `Unchecked: the user chose to go on. ${why}` };
  expect([shop.task('task-1'), shop.task('task-2'), shop.state.finalCheck]).toMatchObject(Array(3).fill({ verdict }));
});

test('going on with a failing check is no answer to a setup that fails later', async () => {
  const outage = notebook();
  const shop = await openProject({ setup: `test ! -e ${outage.path}`, check: 'false' }, { goal });
  await problemOf(shop);
  await answer(shop, 'go-on');
  outage.open();
  await shop.add({ owner: 'ann' });
  await shop.handIn('ann', 'task-1', write('one', '1'));
  await shop.until(({ trial }) => !trial.isWaived);

  expect(await problemOf(shop)).toMatchObject({ step: 'setup' });
});

test("a lead's wait does not time out, at the cost of a request, while the queue waits for the user", async () => {
  const shop = await openProject({ check: 'false' }, { goal });
  await problemOf(shop);
  await shop.add({ owner: 'ann' });
  await shop.handIn('ann', 'task-1', write('one', '1'));
  await shop.until(({ working }) => working.size === 1);
  await shop.act('lead', call('wait_agent'));
  await shop.begin('lead', call('wait_agent', { timeout_ms: 10_000 }));
  await shop.elapse(10_000);
  await shop.ok('team_task_list');
  await shop.ok('list_teammates');
  expect(shop.state.members.get('lead').openCalls).toHaveLength(1);

  await answer(shop, 'go-on');
  expect((await shop.request('lead')).results).toMatchObject([{ name: 'wait_agent' }]);
});

test('work that mends the check needs no answer, and ends the entry', async () => {
  const shop = await openProject({ check: 'test -e mended' }, { goal });
  await problemOf(shop);
  await shop.add({ owner: 'ann' });
  await shop.handIn('ann', 'task-1', write('one', '1'));
  await shop.deliver('bob', write('mended', '1'));

  expect(['task-1', 'task-2'].map((id) => shop.task(id).verdict.summary)).toEqual([
    'The check passed: test -e mended (together with task-2)',
    'The check passed: test -e mended',
  ]);
  expect(shop.needs()).toEqual([]);
});

test('a setup that stops working in mid-goal is put to the user, and one that the work breaks goes back', async () => {
  const outage = notebook();
  const shop = await openProject({ setup: `test ! -e ${outage.path} -a ! -e bad`, check: 'true' }, { goal });
  await tried(shop);
  expect((await shop.deliver('ann', write('bad', '1'))).verdict).toMatchObject({
    outcome: 'failed',
    summary: expect.stringContaining('The setup failed, so the check could not run'),
  });

  outage.open();
  await shop.add({ owner: 'bob' });
  await shop.handIn('bob', 'task-2', write('two', '2'));
  expect(await problemOf(shop)).toMatchObject({ step: 'setup' });
  expect(shop.task('task-2').status).toBe('verifying');
});

test.for([1, 2])('work passes if the user mends the cause and chooses Retry during its run %i', async (number) => {
  const [mended, started, gate] = [notebook(), notebook(), notebook()];
  const wait = `{ echo >> ${started.path}; test $(wc -l < ${started.path}) -lt ${number} || ${gate.awaited}; false; }`;
  const shop = await openProject({ check: `test -e ${mended.path} || { test -e b.txt && ${wait}; }` }, { goal });
  await problemOf(shop);
  const { id } = await shop.add({ owner: 'ann' });
  await shop.handIn('ann', id, write('b.txt', 'b'));
  await expect.poll(started.lines, { timeout: 20_000 }).toHaveLength(number);
  mended.open();
  await answer(shop, 'retry');
  gate.open();
  expect((await shop.judged(id)).verdict.outcome).toBe('passed');
});
