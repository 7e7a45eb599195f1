import { expect, test } from 'vitest';
import { overruleFinalCheck } from '../../../src/team/merging/verdicts';
import { CHECK, openProject, rewrite, suite } from './checked-project.mjs';
import { notebook, run, write } from './workshop.mjs';

const tests = suite({ adds: 'true', subtracts: "!there('bad')" });
const manifest = (script) => JSON.stringify({ scripts: { test: script } }, null, 2);
const files = { 'math.test.mjs': tests, 'package.json': manifest('node math.test.mjs') };

test.for([
  ['deleting a failing test', rewrite('math.test.mjs', suite({ adds: 'true' })), 'subtracts'],
  ['skipping it', rewrite('math.test.mjs', tests.replace("test('sub", "test.skip('sub")), 'subtracts'],
  ['making the test script `true`', rewrite('package.json', manifest('true')), 'package.json'],
])('%s is flagged on the task, to the lead and in the report', async ([, calls, named]) => {
  const shop = await openProject({ check: 'npm test' }, { files, goal: 'the goal' });
  await shop.add({ owner: 'ann' });
  await shop.endTurn('lead', 'Planned.');
  await shop.handIn('ann', 'task-1', write('bad', '1'), ...calls);
  const told = await shop.mailTo('lead');
  await shop.endTurn('lead', '<!-- All is well.');
  await shop.rest();

  const { outcome, flags } = shop.task('task-1').verdict;
  expect([outcome, flags.join()]).toEqual(['passed', expect.stringContaining(named)]);
  const [musters] = shop.state.goals[0].report.split('<!--');
  for (const flag of flags) {
    expect(told).toContain(flag);
    expect(musters).toContain(`task-1: ${flag}`);
  }
});

test("a lead hears of a flag on its own work, also with no check, and the next goal's report is free of it", async () => {
  const shop = await openProject({}, { files, goal: 'the goal', members: [] });
  await shop.act('lead', run('rm math.test.mjs'));
  await shop.endTurn('lead');
  expect(await shop.mailTo('lead')).toContain('math.test.mjs');
  await shop.endTurn('lead');
  await shop.rest();
  await shop.goal('a question');
  await shop.endTurn('lead', 'The answer.');
  await shop.rest();

  expect(shop.state.goals.map(({ report }) => report)).toEqual([
    expect.stringContaining('math.test.mjs'),
    'The answer.',
  ]);
});

test('of tasks that are checked together, only the one that removed a test is flagged', async () => {
  const gate = notebook();
  const project = { 'suite.mjs': `${suite({ adds: 'true' })}if (!there('off')) test('subtracts', () => {});` };
  const shop = await openProject({ check: `${gate.awaited}; ${CHECK}` }, { files: project, goal: 'the goal' });
  for (const owner of ['ann', 'bob']) await shop.add({ owner });
  await shop.handIn('ann', 'task-1', write('one', '1'));
  await shop.handIn('bob', 'task-2', write('off', '1'));
  gate.open();
  await shop.judged('task-2');

  expect([shop.task('task-1').verdict.flags, shop.task('task-2').verdict.flags]).toEqual([
    undefined,
    ['1 test that passed before is removed or no longer run: subtracts'],
  ]);
});

test('accepting a whole that fails keeps its flags', async () => {
  const shop = await openProject({}, { files, settings: { finalCheck: 'test -e math.test.mjs' } });
  await shop.deliver('ann', run('rm math.test.mjs'));
  await shop.until(({ finalCheck }) => finalCheck.verdict);
  await shop.team.commit('user', (change) => overruleFinalCheck(change, 'accept'));

  expect(shop.state.finalCheck.verdict).toMatchObject({
    outcome: 'accepted',
    flags: [expect.stringMatching(/^task-1: .*math\.test\.mjs/)],
  });
});
