import { expect, test } from 'vitest';
import { answer, CHECK, openProject, problemOf, rewrite, suite } from './checked-project.mjs';
import { notebook, run, write } from './workshop.mjs';

const files = { 'suite.mjs': suite({ old: "there('mended')", sound: "!there('bad')" }) };

test('with a test that fails already, work that breaks another goes back, and other work merges as unchecked', async () => {
  const shop = await openProject({ check: CHECK }, { files, goal: 'the goal' });
  expect(await problemOf(shop)).toMatchObject({ failingTests: ['old'] });
  await shop.add({ owner: 'ann' });
  await shop.endTurn('lead', 'Planned.');
  await shop.handIn('ann', 'task-1', write('bad', '1'));
  expect(await shop.mailTo('ann')).toContain(`The check failed: ${CHECK} (new failures: sound)`);
  await shop.handIn('ann', 'task-1', run('mv bad good'));

  const verdict = { outcome: 'unchecked', oldFailures: ['old'] };
  expect(await shop.mailTo('lead')).toMatch(/Tests that fail without this change too:\s+old/);
  expect([shop.task('task-1'), shop.state.finalCheck]).toMatchObject([{ verdict }, { verdict }]);
  await shop.endTurn('lead', 'All tests pass.');
  await shop.rest();
  expect(shop.state.goals[0].report).toMatch(/does not pass the check[^]*\n {4}old\n[^]*All tests pass\.$/);
  expect(shop.needs()).toEqual([]);
});

test('an outage that has passed excuses nothing', async () => {
  const database = notebook();
  const isUp = `there('${database.path}')`;
  const project = { 'suite.mjs': suite({ reads: isUp, writes: `${isUp} && !there('bad')` }) };
  const shop = await openProject({ check: CHECK }, { files: project, goal: 'the goal' });
  expect(await problemOf(shop)).toMatchObject({ failingTests: ['reads', 'writes'] });
  database.open();

  expect((await shop.deliver('ann', write('bad', '1'))).verdict).toMatchObject({
    outcome: 'failed',
    summary: expect.stringContaining('new failures: writes'),
  });
});

test('nor does going on during an outage, once it has passed', async () => {
  const database = notebook();
  const shop = await openProject({ check: `test -e ${database.path} -a ! -e bad` }, { goal: 'the goal' });
  await problemOf(shop);
  await answer(shop, 'go-on');
  database.open();

  expect((await shop.deliver('ann', write('bad', '1'))).verdict.outcome).toBe('failed');
});

test.for([
  ['ends the run before any test', "throw new Error('at once');", 'The check failed', 60_000],
  ['makes it hang', `${files['suite.mjs']}setInterval(() => {}, 1000);`, 'The check timed out', 500],
])('an old failure is no excuse for work that %s', async ([, content, summary, timeoutMs]) => {
  const shop = await openProject({ check: CHECK }, { files, goal: 'the goal' });
  await problemOf(shop);
  shop.settings.checkTimeoutMs = timeoutMs;

  expect((await shop.deliver('ann', ...rewrite('suite.mjs', content))).verdict).toMatchObject({
    outcome: 'failed',
    summary: `${summary}: ${CHECK}`,
  });
});

test('the whole is compared with the base, so what an exempt task broke is no old failure', async () => {
  const shop = await openProject({ check: CHECK }, { files });
  await shop.add({ owner: 'ann', check: false });
  await shop.handIn('ann', 'task-1', write('bad', '1'));
  await shop.until(({ finalCheck }) => finalCheck.verdict);

  expect(shop.state.finalCheck.verdict).toMatchObject({
    outcome: 'failed',
    summary: expect.stringContaining('new failures: sound'),
  });
});

test('failures are read from a JUnit report that git ignores, and from the middle of a long output', async () => {
  const junit = 'node --test-reporter=junit --test-reporter-destination=out/report.xml suite.mjs';
  for (const check of [`mkdir out; ${junit}`, `seq 9000; ${CHECK}; code=$?; seq 9000; exit $code`]) {
    const shop = await openProject({ check }, { files: { ...files, '.gitignore': 'out/' } });

    expect((await shop.deliver('ann', write('good', '1'))).verdict).toMatchObject({
      outcome: 'unchecked',
      oldFailures: [expect.stringMatching(/old$/)],
    });
  }
});

test('an old failure in one command of the check does not keep the later ones from running', async () => {
  const check = `cd app && ${CHECK} && test ! -e 'not && linted'`;
  const shop = await openProject({ check }, { files: { 'app/suite.mjs': files['suite.mjs'] } });

  expect((await shop.deliver('ann', write('app/good', '1'))).verdict).toMatchObject({
    outcome: 'unchecked',
    oldFailures: ['old'],
  });
  expect((await shop.deliver('bob', write('app/not && linted', '1'))).verdict.outcome).toBe('failed');
});

test("the user is asked if an old failure cuts a package's script short, and a new failure still goes back", async () => {
  const manifest = JSON.stringify({ scripts: { test: 'node --test suite.mjs && node lint.mjs' } });
  const project = { ...files, 'package.json': manifest };
  const shop = await openProject({ check: 'npm test' }, { files: project, goal: 'the goal' });
  expect((await problemOf(shop)).failingTests).toBeUndefined();
  await answer(shop, 'go-on');

  const more = `${files['suite.mjs']}test('added', () => assert(false));`;
  const { verdict } = await shop.deliver('ann', ...rewrite('suite.mjs', more));
  expect(verdict.summary).toContain('new failures: added');
});

test('a failing test that stops running is flagged, also where no test file has changed', async () => {
  const cases = `import { readdirSync } from 'node:fs';
for (const name of readdirSync('cases')) test(name, () => assert(name === 'easy'));`;
  const project = { 'suite.mjs': suite({}) + cases, 'cases/easy': '', 'cases/hard': '' };
  const shop = await openProject({ check: CHECK }, { files: project });

  expect((await shop.deliver('ann', run('rm cases/hard'))).verdict).toMatchObject({
    outcome: 'passed',
    flags: ['1 test that failed before is removed or no longer run: hard'],
  });
});
