import { expect, test } from 'vitest';
import { unnumbered } from '../../support/numbered.mjs';
import { resubmit } from '../../../src/engine/task-completion';
import { overruleFinalCheck } from '../../../src/team/merging/verdicts';
import { scratchFolder } from '../../support/rig.mjs';
import { call } from '../../support/script.mjs';
import { edit, notebook, openWorkshop, read, commands, run, write } from './workshop.mjs';

const checking = (check, options = {}) =>
  openWorkshop({ ...options, settings: { projectCommands: commands({ check }), ...options.settings } });
const NO_BAD = 'if [ -e bad ]; then echo "bad is there"; exit 1; fi';

test('a task is verifying until its check passes, takes no update meanwhile, and holds its dependents back', async () => {
  const gate = notebook();
  const shop = await checking(gate.awaited);
  await shop.add({ owner: 'ann' });
  await shop.add({ owner: 'bob', blocked_by: ['task-1'] });
  await shop.handIn('ann', 'task-1', write('one', '1'));
  await shop.stop('ann');

  expect([shop.task('task-1').status, shop.task('task-2').status]).toEqual(['verifying', 'pending']);
  expect((await shop.refused('team_task_update', shop.change('task-1', 'delete'))).code).toBe('INVALID_TRANSITION');
  expect(shop.needs()).toEqual([]);
  gate.open();
  expect(await shop.mailTo('bob')).toContain('task-1 "work" (passed), by ann: task-1 done');
});

test('of two tasks that pass alone and fail together, the second goes back with the output', async () => {
  const shop = await checking('if [ -e one ] && [ -e two ]; then echo "one and two clash"; exit 1; fi');
  for (const owner of ['ann', 'bob']) await shop.add({ owner });
  await shop.act('bob', write('two', '2'));
  await shop.handIn('ann', 'task-1', write('one', '1'));
  await shop.handIn('bob', 'task-2');

  expect(await shop.mailTo('bob')).toMatch(
    /task-2 "work" has come back to you \(revision 4\)[^]*one and two clash\n\[exit code 1\]/,
  );
  expect(await shop.changed()).toEqual(['one']);
  expect(await shop.act('bob', run('cat one two; git status --short; mv two three'))).toEqual([
    '12A  two\n[exit code 0]',
  ]);
  await shop.handIn('bob', 'task-2');
  expect(await shop.judged('task-2')).toMatchObject({ status: 'completed', verdict: { outcome: 'passed' } });
  expect(await shop.changed()).toEqual(['one', 'three']);
});

test('edits to one file merge where they can, and otherwise go back with markers, which must not stay', async () => {
  const shop = await openWorkshop({ files: { list: '1\n2\n3\n4\n5\n' }, members: ['ann', 'bob', 'cy'] });
  for (const owner of ['ann', 'bob', 'cy']) await shop.add({ owner });
  await shop.act('bob', edit('list', '5', 'five'));
  await shop.act('cy', edit('list', '1', 'uno'));
  await shop.handIn('ann', 'task-1', edit('list', '1', 'one'));
  await shop.handIn('bob', 'task-2');
  await shop.handIn('cy', 'task-3');

  expect(await shop.mailTo('cy')).toContain('It conflicts with work that was merged meanwhile, in: list');
  expect(unnumbered((await shop.act('cy', read('list')))[0])).toMatch(
    /^<{7} \w+\none\n={7}\nuno\n>{7} \w+\n2\n3\n4\nfive/,
  );
  await shop.handIn('cy', 'task-3');
  expect(await shop.mailTo('cy')).toContain('Conflict markers are left in: list');
  await shop.handIn('cy', 'task-3', read('list'), write('list', 'one uno\n2\n3\n4\nfive\n'));
  await shop.judged('task-3');
  expect(shop.inResult('list')).toBe('one uno\n2\n3\n4\nfive');
});

/** Four tasks wait behind one whose check is held up. Gives what each check saw. */
async function queueFour(files) {
  const [gate, checks] = [notebook(), notebook()];
  const members = ['m0', 'm1', 'm2', 'm3', 'm4'];
  const shop = await checking(`echo * >> ${checks.path}; ${gate.awaited}; ${NO_BAD}`, { members, files: {} });
  for (const [index, owner] of members.entries()) {
    await shop.add({ owner });
    await shop.handIn(owner, `task-${index + 1}`, write(['0', ...files][index], 'x'));
    await expect.poll(checks.lines, { timeout: 20_000 }).toHaveLength(1);
  }
  gate.open();
  await shop.until(({ verifying }) => verifying.size === 0);
  return { shop, seen: checks.lines() };
}

test('tasks that wait together are checked together', async () => {
  const { shop, seen } = await queueFour(['1', '2', '3', '4']);
  await shop.rest();

  expect(seen).toEqual(['0', '0 1 2 3 4']);
  expect(shop.state.finalCheck.verdict.outcome).toBe('passed');
  expect(await shop.changed('task-4')).toEqual(['3']);
});

test('a failing batch is split until only the task at fault goes back', async () => {
  const { shop } = await queueFour(['1', '2', 'bad', '4']);

  expect([...shop.state.tasks.values()].map(({ verdict }) => verdict.outcome).join()).toBe(
    'passed,passed,passed,failed,passed',
  );
  expect(await shop.changed()).toEqual(['0', '1', '2', '4']);
});

test('a check that fails once and then passes is labelled flaky', async () => {
  const { path } = notebook();
  const shop = await checking(`[ -e ${path} ] || { touch ${path}; echo "first time"; exit 1; }`);

  expect(await shop.deliver('ann', write('one', '1'))).toMatchObject({
    status: 'completed',
    verdict: { outcome: 'flaky', output: 'first time\n[exit code 1]' },
  });
});

test('a check that hangs is ended at the timeout, and what a check leaves is gone before the next', async () => {
  const check = '[ ! -e litter ] && touch litter && if [ -e bad ]; then sleep 300; fi';
  const shop = await checking(check, { settings: { checkTimeoutMs: 1500 } });

  expect((await shop.deliver('ann', write('bad', '1'))).verdict).toMatchObject({
    outcome: 'failed',
    output: '[timed out after 1500 ms]',
  });
});

test.for([
  ['no check is set', '', {}, 'muster.check names no command'],
  ['the task is exempt', NO_BAD, { check: false }, 'the task is exempt'],
])('work merges as unchecked when %s', async ([, check, fields, why]) => {
  const shop = await checking(check);
  await shop.add({ owner: 'ann', ...fields });
  await shop.handIn('ann', 'task-1', write('bad', '1'));

  expect((await shop.judged('task-1')).verdict).toMatchObject({
    outcome: 'unchecked',
    summary: expect.stringContaining(why),
  });
  expect(await shop.changed()).toEqual(['bad']);
});

test('only the lead exempts a task from the check', async () => {
  const shop = await checking('true');
  await shop.refuses('NOT_ALLOWED', 'team_task_create', { subject: 'mine', check: false }, { as: 'ann' });
});

test('the lead is told at the third return, and the user can accept the work anyway', async () => {
  const shop = await checking(NO_BAD);
  await shop.deliver('ann', write('bad', '1'));
  for (const told of [0, 0]) {
    expect(shop.inbox('lead')).toHaveLength(told);
    await shop.handIn('ann', 'task-1');
    await shop.judged('task-1');
  }
  expect(shop.inbox('lead')).toMatchObject([
    { delivery: 'wakeup', content: expect.stringContaining('gone back to ann 3 times') },
  ]);

  await resubmit(shop.team, shop.state.tasks.get('task-1'), 'accept');
  expect(await shop.judged('task-1')).toMatchObject({
    status: 'completed',
    result: 'task-1 done',
    verdict: { outcome: 'accepted' },
  });
  expect(await shop.changed()).toEqual(['bad']);
});

test('a task whose owner has gone is given back with its work, and Retry checks the same work again', async () => {
  const [gate, mended] = [notebook(), notebook()];
  const shop = await checking(`${gate.awaited}; [ ! -e one ] || [ -e ${mended.path} ]`, { members: ['ann'] });
  await shop.add({ owner: 'ann' });
  await shop.handIn('ann', 'task-1', write('one', '1'));
  await shop.stop('ann');
  gate.open();
  expect(await shop.judged('task-1')).toMatchObject({ status: 'pending', owner: 'anyone' });

  mended.open();
  await resubmit(shop.team, shop.state.tasks.get('task-1'), 'retry');
  expect((await shop.judged('task-1')).verdict.outcome).toBe('passed');
  expect(await shop.changed()).toEqual(['one']);
});

test('wait_agent waits for a check', async () => {
  const gate = notebook();
  const shop = await checking(gate.awaited);
  await shop.add({ owner: 'ann' });
  await shop.handIn('ann', 'task-1', write('one', '1'));
  await shop.ok('wait_agent');
  const waited = shop.ok('wait_agent');
  gate.open();

  expect(await waited).toMatchObject({ noProgress: false, changes: [{ kind: 'task', id: 'task-1' }] });
});

test("a lead's own edits are checked before its goal is done, at no further request", async () => {
  const shop = await checking(NO_BAD, { goal: 'add one', members: [] });
  await shop.act('lead', write('one', '1'));
  await shop.endTurn('lead', '# Report');
  const requests = shop.requests.length;
  await shop.rest();

  expect(shop.state.goals).toMatchObject([{ report: '# Report' }]);
  expect(shop.task('task-1')).toMatchObject({ subject: 'add one', verdict: { outcome: 'passed' } });
  expect(shop.requests).toHaveLength(requests);
});

test('a goal is not done while the final check fails: the lead hears once, and then the user decides', async () => {
  const shop = await checking('true', { goal: 'the goal', settings: { finalCheck: NO_BAD } });
  await shop.endTurn('lead', 'Planned.');
  await shop.goal('the second goal');
  await shop.add({ owner: 'ann' });
  await shop.endTurn('lead', 'Planned.');
  await shop.handIn('ann', 'task-1', write('bad', '1'));

  expect(await shop.mailTo('lead')).toMatch(/The goal is not done[^]*bad is there[^]*Everyone else has come to rest/);
  await shop.endTurn('lead', 'It fails.');
  await shop.rest();
  expect(shop.needs()).toMatchObject([{ kind: 'check-failed' }]);
  expect(shop.state.goals[1].report).toBeUndefined();

  await shop.team.commit('user', (change) => overruleFinalCheck(change, 'accept'));
  expect(shop.state.goals[1].report).toBe('It fails.');
  expect(shop.state.finalCheck.verdict.outcome).toBe('accepted');
});

test('a restart in the middle of a check pauses the team, and the check runs again when it resumes', async () => {
  const [gate, checks] = [notebook(), notebook()];
  const first = await checking(`echo run >> ${checks.path}; ${gate.awaited}`, { settings: { resume: 'ask' } });
  await first.add({ owner: 'ann' });
  await first.handIn('ann', 'task-1', write('one', '1'));
  await expect.poll(checks.lines, { timeout: 20_000 }).toHaveLength(1);
  const shop = await first.restart();
  gate.open();
  expect(shop.state.pause).toEqual({ cause: 'restart' });
  await shop.resume();

  expect((await shop.judged('task-1')).verdict.outcome).toBe('passed');
  expect(checks.lines()).toHaveLength(2);
});

test('in a shared folder the check runs there, for each task and for the whole', async () => {
  const shop = await checking(NO_BAD, { root: scratchFolder(), goal: 'the goal' });
  await shop.add({ owner: 'ann' });
  await shop.endTurn('lead');
  await shop.handIn('ann', 'task-1', write('bad', '1'));
  expect(await shop.mailTo('ann')).toContain('bad is there');
  await shop.handIn('ann', 'task-1', call('delete_file', { path: 'bad' }));
  expect(await shop.mailTo('lead')).toContain('The check passed');

  await shop.act('lead', write('bad', '2'));
  await shop.endTurn('lead');
  expect(await shop.mailTo('lead')).toContain('The goal is not done');
});

test('Retry runs the final check again after the user has written, and Discard gives the goal up', async () => {
  const [runs, finished] = [notebook(), notebook()];
  const settings = { finalCheck: `echo >> ${runs.path}; false`, hooks: { teamFinished: `echo >> ${finished.path}` } };
  const shop = await checking('', { goal: 'the goal', members: [], settings });
  await shop.act('lead', write('one', '1'));
  for (const report of ['Done.', 'It fails.']) await shop.endTurn('lead', report);
  await shop.rest();
  await shop.goal('I have started the database.');
  await shop.endTurn('lead');
  await shop.rest();
  await shop.team.commit('user', (change) => overruleFinalCheck(change, 'retry'));
  await shop.endTurn('lead');
  await shop.rest();
  // Each time, it runs twice on the change and once on the base.
  expect(runs.lines()).toHaveLength(6);

  await shop.review.discard();
  expect(shop.state.goals).toMatchObject([{ report: expect.stringContaining('The goal was not met') }]);
  await shop.restart();
  expect(finished.lines()).toEqual([]);
});
