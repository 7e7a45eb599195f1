import { expect, test } from 'vitest';
import { suggestCommands } from '../../../src/engine/integration/project-commands';
import { openRepository } from '../../../src/git/repository';
import { initRepository } from '../../support/repository.mjs';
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
    { 'Cargo.toml': '', '.gitmodules': '' },
    { setup: 'git submodule update --init --recursive', check: 'cargo test --no-fail-fast' },
  ],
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

test('where nothing is set, commands and the queue wait for one question, and edits do not', async () => {
  const shop = await openWorkshop({ files: { Makefile: 'test:' } });
  for (const owner of ['ann', 'bob']) await shop.add({ owner });
  await shop.handIn('ann', 'task-1', write('one', '1'));
  await shop.begin('bob', run('cat ready'));
  await shop.shows('bob', 'your answer on setup and check');
  expect(shop.needs()).toEqual([{ kind: 'recipe', recipe: commands({ check: 'make test' }) }]);

  shop.settings.projectCommands = commands({ setup: 'echo yes > ready', check: 'test -e one' });
  await shop.team.commit('user', ({ emit }) => emit({ type: 'recipe-answered' }));
  expect((await shop.request('bob')).results[0].output).toBe('yes\n[exit code 0]');
  expect((await shop.judged('task-1')).verdict.outcome).toBe('passed');
});
