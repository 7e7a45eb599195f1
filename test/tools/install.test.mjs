// The command as a user gets it: installed outside the checkout, with nothing else at hand.
import { execFile } from 'node:child_process';
import { cpSync, existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { root } from '../../scripts/project.mjs';
import { calls, startProject, write } from '../support/command.mjs';
import { git, initRepository } from '../support/repository.mjs';
import { scratchFolder } from '../support/rig.mjs';

const run = promisify(execFile);
const npm = async (cwd, ...args) => (await run('npm', [...args, '--no-audit', '--no-fund'], { cwd })).stdout.trim();

/** A fresh clone, but with the files as they are now. */
function copyCheckout() {
  const copy = scratchFolder();
  const paths = git(root, 'ls-files', '--cached', '--others', '--exclude-standard').split('\n');
  for (const path of paths.filter((one) => existsSync(join(root, one)))) cpSync(join(root, path), join(copy, path));
  return initRepository(copy);
}

async function expectGoalToRun(program) {
  const project = await startProject({ command: [program], script: calls(write('b.txt', 'b\n')) });
  expect(await project.run('run', 'add b', '--check', 'test -f a.txt', '--apply')).toMatchObject({ code: 0 });
  expect(readFileSync(join(project.root, 'b.txt'), 'utf8')).toBe('b\n');
}

test('from npm pack, it installs no other package and runs a goal', async () => {
  const [checkout, prefix] = [copyCheckout(), scratchFolder()];
  await npm(checkout, 'install', '--global', '--prefix', prefix, await npm(checkout, 'pack', '--silent'));
  expect(readdirSync(join(prefix, 'lib/node_modules/muster')).sort()).toEqual([
    'CHANGELOG.md',
    'README.md',
    'THIRD-PARTY-NOTICES.txt',
    'dist',
    'docs',
    'media',
    'package.json',
    'skills',
  ]);
  await expectGoalToRun(join(prefix, 'bin/muster'));
});

test('from a git URL, it builds itself and runs a goal', async () => {
  const folder = scratchFolder({ 'package.json': '{}' });
  await npm(folder, 'install', `git+${pathToFileURL(copyCheckout())}`);
  expect(readdirSync(join(folder, 'node_modules')).filter((name) => !name.startsWith('.'))).toEqual(['muster']);
  await expectGoalToRun(join(folder, 'node_modules/.bin/muster'));
});

test('from a git URL with --global, it outlasts the clone that npm built it in', async () => {
  const prefix = scratchFolder();
  await npm(prefix, 'install', '--global', '--prefix', prefix, `git+${pathToFileURL(copyCheckout())}`);
  await expectGoalToRun(join(prefix, 'bin/muster'));
});

test("the README's tour runs on a scripted model, and says so", async () => {
  const [home, temporary] = [scratchFolder(), scratchFolder()];
  const env = { PATH: process.env.PATH, HOME: home, TMPDIR: temporary, npm_config_update_notifier: 'false' };
  const { stdout } = await run(process.execPath, ['scripts/start.mjs', '--command'], { cwd: root, env });
  expect(stdout).toMatch(/not a language model[^]*is added and tested[^]*7 files changed, and not applied yet/);
});
