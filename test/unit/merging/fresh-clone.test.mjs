// `passed` means that the check would exit 0 in a fresh clone after its setup.
import { expect, test } from 'vitest';
import { openProject, rewrite } from './checked-project.mjs';
import { run, write } from './workshop.mjs';

const BUILD = 'mkdir -p dist && cp src/* dist';
const built = { '.gitignore': 'dist/', 'src/main.mjs': "import './old.mjs';", 'src/old.mjs': '' };

test.for([
  ['check', { check: `${BUILD} && node dist/main.mjs` }],
  ['setup', { setup: BUILD, check: 'node dist/main.mjs' }],
])('what an earlier %s built does not hide a stale import', async ([, fields]) => {
  const shop = await openProject(fields, { files: built });
  expect((await shop.deliver('ann', write('one', '1'))).verdict.outcome).toBe('passed');

  expect((await shop.deliver('bob', run('mv src/old.mjs src/new.mjs'))).verdict).toMatchObject({
    outcome: 'failed',
    output: expect.stringContaining('old.mjs'),
  });
});

test('a failing test that was removed does not go on failing', async () => {
  const check = `${BUILD} && for file in dist/*; do node $file || exit; done`;
  const shop = await openProject({ check }, { files: built });
  expect((await shop.deliver('ann', write('src/wrong.mjs', 'throw 1;'))).verdict.outcome).toBe('failed');
  await shop.handIn('ann', 'task-1', run('mv src/wrong.mjs wrong.txt'));

  expect((await shop.judged('task-1')).verdict.outcome).toBe('passed');
});

const json = (value) => `${JSON.stringify(value, null, 2)}\n`;
const app = { name: 'app', version: '1.0.0' };
const npmProject = {
  '.gitignore': 'node_modules/',
  'package.json': json(app),
  'package-lock.json': json({ ...app, lockfileVersion: 3, requires: true, packages: { '': app } }),
  'local/package.json': json({ name: 'local', version: '1.0.0' }),
};
const INSTALL = 'npm install --offline --no-audit --no-fund';

test.for([INSTALL, ''])('a dependency without its lockfile goes back, with the setup %j', async (setup) => {
  const shop = await openProject({ setup, check: 'true' }, { files: npmProject });
  const withDependency = json({ ...app, dependencies: { local: 'file:local' } });
  await shop.deliver('ann', ...rewrite('package.json', withDependency));
  expect(await shop.mailTo('ann')).toContain('its lockfile is out of date: package-lock.json');
  await shop.handIn('ann', 'task-1', run(INSTALL));

  expect((await shop.judged('task-1')).verdict.outcome).toBe('passed');
  expect(await shop.changed()).toEqual(['package-lock.json', 'package.json']);
});

test('a lockfile that the check rewrites counts against only the work that changed its manifest', async () => {
  const files = { 'Cargo.lock': '', 'crates/a/Cargo.toml': 'a\n', 'package.json': '{}' };
  const shop = await openProject({ check: 'cat crates/*/Cargo.toml > Cargo.lock' }, { files });

  expect((await shop.deliver('ann', ...rewrite('package.json', json(app)))).verdict.outcome).toBe('passed');
  expect((await shop.deliver('bob', ...rewrite('crates/a/Cargo.toml', 'b\n'))).verdict).toMatchObject({
    outcome: 'failed',
    summary: expect.stringContaining('out of date: Cargo.lock'),
  });
});

test('a verdict that passes has the last ten lines that the check printed', async () => {
  const shop = await openProject({ check: 'seq 12' });
  const { verdict } = await shop.deliver('ann', write('b.txt', 'b'));
  expect(verdict).toMatchObject({ outcome: 'passed', output: '3\n4\n5\n6\n7\n8\n9\n10\n11\n12' });
});
