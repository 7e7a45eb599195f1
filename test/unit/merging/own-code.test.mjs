// Commands in a worktree run that worktree's code, and not the user's. Python and Cargo are in test/tools.
import { execFileSync } from 'node:child_process';
import {
  mkdirSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  realpathSync,
  rmSync,
  statSync,
  symlinkSync,
} from 'node:fs';
import { delimiter, dirname, join, relative } from 'node:path';
import { afterEach, expect, test, vi } from 'vitest';
import { copyFiles } from '../../../src/engine/integration/worktrees/copied-files';
import { worktreeEnvironment } from '../../../src/engine/integration/worktrees/worktree-environment';
import { openRepository } from '../../../src/git/repository';
import { initRepository, writeFiles } from '../../support/repository.mjs';
import { scratchFolder } from '../../support/rig.mjs';
import { commands, openWorkshop, run, write } from './workshop.mjs';

afterEach(() => vi.unstubAllEnvs());

function link(target, path) {
  mkdirSync(dirname(path), { recursive: true });
  symlinkSync(target, path);
}

test('with node_modules copied, the check of an npm workspace tests the merged packages', async () => {
  const root = scratchFolder({
    '.gitignore': 'node_modules\n',
    'package.json': '{"workspaces": ["packages/*"]}',
    'packages/sums/package.json': '{"name": "@shop/sums", "version": "1.0.0"}',
    'packages/sums/index.js': 'exports.two = 2;\n',
    'check.js': "require('node:assert').equal(require('@shop/sums').two, 2);\n",
  });
  execFileSync('npm', ['install', '--offline', '--no-audit', '--no-fund'], { cwd: root, stdio: 'pipe' });
  const projectCommands = commands({ copyFiles: ['node_modules'], check: 'node check.js' });
  const shop = await openWorkshop({ root: initRepository(root), settings: { projectCommands } });

  const added = await shop.deliver(
    'ann',
    write('packages/sums/new.js', ''),
    run(`echo "require('@shop/sums/new');" >> check.js`),
  );
  expect(added.verdict.outcome).toBe('passed');
  const broken = await shop.deliver('bob', run('echo "exports.two = 3;" > packages/sums/index.js'));
  expect(broken.verdict.outcome).toBe('failed');
});

test("NODE_PATH leads members' commands and the check to their own worktree", async () => {
  const root = initRepository(scratchFolder({ 'lib/two.js': 'module.exports = 2;\n' }));
  vi.stubEnv('NODE_PATH', join(root, 'lib'));
  const check = `node -e "process.exit(require('two') - 2)"`;
  const shop = await openWorkshop({ root, settings: { projectCommands: commands({ check }) } });
  const { id } = await shop.add({ owner: 'ann' });

  const [output] = await shop.act('ann', run(`echo "module.exports = 3;" > lib/two.js; node -p "require('two')"`));
  expect(output).toBe('3\n[exit code 0]');
  await shop.handIn('ann', id);
  expect((await shop.judged(id)).verdict.outcome).toBe('failed');
});

/** A repository, and a folder that stands for a worktree of it. */
async function openPair(files) {
  const root = initRepository(scratchFolder({ '.gitignore': 'node_modules\n.env\n.venv\n', 'lib/a.js': '', ...files }));
  const folder = join(scratchFolder({ 'with space/lib/a.js': '' }), 'with space');
  const repository = await openRepository(root);
  return {
    root,
    folder,
    copy: (...patterns) => copyFiles(repository, folder, patterns),
    environment: () => worktreeEnvironment(repository, { folder, port: 20_000 }),
  };
}

test('a copied link leads to its twin, or to the same place outside the repository', async () => {
  const { root, folder, copy } = await openPair({ 'node_modules/.pnpm/b/index.js': '' });
  const outside = scratchFolder();
  link(root, join(outside, 'alias'));
  const links = {
    relative: ['../lib', join(folder, 'lib')],
    absolute: [join(root, 'lib/a.js'), join(folder, 'lib/a.js')],
    aliased: [join(outside, 'alias/lib'), join(folder, 'lib')],
    stored: ['.pnpm/b', join(folder, 'node_modules/.pnpm/b')],
    top: ['..', folder],
    out: [relative(join(root, 'node_modules'), outside), outside],
  };
  for (const [name, [target]] of Object.entries(links)) link(target, join(root, 'node_modules', name));
  link('circle', join(root, 'node_modules/circle'));
  link('../dist/cli.js', join(root, 'node_modules/unbuilt'));

  for (let round = 0; round < 2; round++) expect(await copy('node_modules')).toEqual(['node_modules']);
  for (const [name, [, place]] of Object.entries(links))
    expect(realpathSync(join(folder, 'node_modules', name))).toBe(place);
  expect(readlinkSync(join(folder, 'node_modules/unbuilt'))).toBe('../dist/cli.js');
});

test("a path that is itself a link is copied in full, so an edit does not reach the user's file", async () => {
  const { root, folder, copy } = await openPair();
  const outside = scratchFolder({ env: 'KEY=1' });
  link(join(outside, 'env'), join(root, '.env'));
  await copy('.env');

  expect(readFileSync(join(folder, '.env'), 'utf8')).toBe('KEY=1');
  writeFiles(folder, { '.env': 'KEY=2' });
  expect(readFileSync(join(outside, 'env'), 'utf8')).toBe('KEY=1');
});

test('nothing is copied through a link in the worktree', async () => {
  const { folder, copy } = await openPair({ 'node_modules/b/index.js': '', 'lib/.env': '' });
  const outside = scratchFolder();
  link(outside, join(folder, 'node_modules'));
  rmSync(join(folder, 'lib'), { recursive: true });
  link(outside, join(folder, 'lib'));

  await copy('node_modules', 'lib/.env');
  expect(readdirSync(outside)).toEqual([]);
});

test("copied scripts and editable installs name the worktree in place of the user's folder", async () => {
  const { root, folder, copy } = await openPair();
  const filesFor = (top) => ({
    '.venv/lib/site-packages/a.pth': `${top}/src\n${root}-other/src\n`,
    '.venv/lib/site-packages/__editable___a_finder.py': `MAPPING = {'a': '${top}/a'}\n`,
    '.venv/lib/site-packages/data.txt': root,
    'node_modules/.bin/tool': `export NODE_PATH="${top}/node_modules:${top}/lib"\n`,
  });
  writeFiles(root, { ...filesFor(root), '.venv/bin/activate': `export VIRTUAL_ENV=${root}/.venv\n` });
  execFileSync('chmod', ['755', join(root, 'node_modules/.bin/tool')]);
  await copy('.venv', 'node_modules');

  const expected = { ...filesFor(folder), '.venv/bin/activate': `export VIRTUAL_ENV="${folder}/.venv"\n` };
  for (const [path, text] of Object.entries(expected)) expect(readFileSync(join(folder, path), 'utf8')).toBe(text);
  expect(statSync(join(folder, 'node_modules/.bin/tool')).mode & 0o100).toBe(0o100);
});

test("variables that name the project's files name their twins, and the user's ignored tools stay in reach", async () => {
  const { root, folder, environment } = await openPair({ '.env': '' });
  const { PATH } = process.env;
  const list = (...paths) => paths.join(delimiter);
  vi.stubEnv('PATH', list(join(root, 'node_modules/.bin'), join(root, '.venv/bin'), join(root, 'lib'), PATH));
  vi.stubEnv('PYTHONPATH', list(join(root, 'generated'), 'relative', `${root}-other`));
  vi.stubEnv('PROJECT_ROOT', root);
  vi.stubEnv('SECRETS', join(root, '.env'));

  const env = await environment();
  expect(env.PATH).toBe(
    list(
      join(folder, 'node_modules/.bin'),
      join(folder, '.venv/bin'),
      join(root, '.venv/bin'),
      join(folder, 'lib'),
      PATH,
    ),
  );
  expect(env.PYTHONPATH.split(delimiter).slice(1)).toEqual([join(folder, 'generated'), 'relative', `${root}-other`]);
  expect(env.PROJECT_ROOT).toBe(folder);
  expect(env).not.toHaveProperty('SECRETS');
});

test('a build folder is replaced only if other checkouts would share it', async () => {
  const { root, folder, environment } = await openPair();
  const targetFor = async (variable, config = '') => {
    vi.stubEnv('CARGO_HOME', scratchFolder({ 'config.toml': config }));
    vi.stubEnv('CARGO_TARGET_DIR', variable);
    return (await environment()).CARGO_TARGET_DIR;
  };
  const own = join(`${folder}.state`, 'cargo_target_dir');

  expect(await targetFor(undefined, '[build]\n# target-dir = "/shared"\n')).toBeUndefined();
  expect(await targetFor('out')).toBeUndefined();
  expect(await targetFor(join(root, 'out'))).toBe(join(folder, 'out'));
  expect(await targetFor('../out')).toBe(own);
  expect(await targetFor(undefined, '[build]\ntarget-dir = "/shared"\n')).toBe(own);
});
