import { expect, test } from 'vitest';
import { suggestCommands } from '../../../src/engine/integration/checks/project-commands';
import { openRepository } from '../../../src/git/repository';
import { initRepository, writeFiles } from '../../support/repository.mjs';
import { scratchFolder } from '../../support/rig.mjs';
import { openWorkshop, commands, run, write } from './workshop.mjs';

const tested = '\ufeff{\r\n  "scripts": { "test" : "vitest" }\r\n}';

test.for([
  [
    { 'package.json': tested, 'package-lock.json': '' },
    { setup: 'npm ci', check: 'npm test' },
  ],
  [
    { 'package.json': tested, 'pnpm-lock.yaml': '' },
    { setup: 'pnpm install --frozen-lockfile', check: 'pnpm run test' },
  ],
  [{ 'package.json': JSON.stringify({ scripts: { test: 'echo "Error: no test specified" && exit 1' } }) }, {}],
  [
    { 'uv.lock': 'name = "pytest"', 'pyproject.toml': 'pytest' },
    { setup: 'uv sync --locked', check: 'uv run pytest' },
  ],
  [
    { 'Cargo.toml': '', '.gitmodules': '[submodule "lib"]' },
    { setup: 'git submodule update --init --recursive', check: 'cargo test --no-fail-fast' },
  ],
  [{ '.gitmodules': '' }, {}],
  [{ 'yarn.lock': '# yarn lockfile v1' }, { setup: 'yarn install --frozen-lockfile' }],
  [{ 'yarn.lock': '\n__metadata:\n  version: 8' }, { setup: 'yarn install --immutable' }],
  [
    { '.gitignore': 'package-lock.json', 'package-lock.json': '', 'package.json': '{ "dependencies": {} }' },
    { setup: 'npm install' },
  ],
  [{ Makefile: 'all:\n\ntest: all\n' }, { check: 'make test' }],
  [
    { '.gitignore': '.env\n*.local', '.env': '', '.env.example': '', 'api/.env.local': '', 'api/x': '' },
    { copyFiles: ['.env', 'api/.env.local'] },
  ],
])('%j suggests %j', async ([files, suggested]) => {
  expect(await suggestCommands(await openRepository(initRepository(scratchFolder(files))))).toEqual(
    commands(suggested),
  );
});

const environment = (folder, settings = 'home = /usr/bin') => ({
  [`${folder}/pyvenv.cfg`]: settings,
  [`${folder}/bin/pytest`]: '',
});
const copying = (folder) => ({ check: `${folder}/bin/python -m pytest`, copyFiles: [folder] });
const lockedByUv = { 'uv.lock': 'name = "pytest"', 'pyproject.toml': 'pytest' };

test.for([
  ['that git does not ignore', { 'pytest.ini': '' }, environment('.venv'), copying('.venv')],
  ['that ignores itself', { 'setup.py': '' }, { ...environment('venv'), 'venv/.gitignore': '*' }, copying('venv')],
  ['named .env', { '.gitignore': '.env' }, environment('.env'), copying('.env')],
  ['that pip made in a project of uv', lockedByUv, environment('.venv'), copying('.venv')],
  [
    'that uv made',
    lockedByUv,
    environment('.venv', 'uv = 0.9.0'),
    { setup: 'uv sync --locked', check: 'uv run pytest' },
  ],
  ['without pytest', { 'pytest.ini': '' }, { '.venv/pyvenv.cfg': '' }, { check: 'python3 -m pytest' }],
  ['beside another check', { 'package.json': tested }, environment('.venv'), { check: 'npm test' }],
])('the suggestion for a Python environment %s', async ([, tracked, untracked, suggested]) => {
  const root = initRepository(scratchFolder(tracked));
  writeFiles(root, untracked);
  expect(await suggestCommands(await openRepository(root))).toEqual(commands(suggested));
});

test('dependencies are copied even where git does not ignore them', async () => {
  const projectCommands = commands({ copyFiles: ['.venv'], check: 'test -e .venv/pyvenv.cfg' });
  const shop = await openWorkshop({ settings: { projectCommands } });
  writeFiles(shop.root, environment('.venv'));
  await shop.deliver('ann', write('one', '1'));

  expect((await shop.judged('task-1')).verdict.outcome).toBe('passed');
  expect(await shop.changed()).toEqual(['one']);
});

test('where nothing is set, commands and the queue wait for one question, and edits do not', async () => {
  const shop = await openWorkshop({ files: { Makefile: 'test:' } });
  for (const owner of ['ann', 'bob']) await shop.add({ owner });
  await shop.handIn('ann', 'task-1', write('one', '1'));
  await shop.begin('bob', run('cat ready'));
  await shop.shows('bob', 'your answer on setup and check');
  expect(shop.needs()).toEqual([{ kind: 'project-commands', commands: commands({ check: 'make test' }) }]);

  shop.settings.projectCommands = commands({ setup: 'echo yes > ready', check: 'test -e one' });
  await shop.team.commit('user', ({ emit }) => emit({ type: 'recipe-answered' }));
  expect((await shop.request('bob')).results[0].output).toBe('yes\n[exit code 0]');
  expect((await shop.judged('task-1')).verdict.outcome).toBe('passed');
});
