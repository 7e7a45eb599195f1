import { spawnSync } from 'node:child_process';
import { appendFileSync, chmodSync, existsSync, mkdtempSync, rmSync, utimesSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { onlyReads } from '../../../src/permissions/allow-list';
import { READING_ENV } from '../../../src/permissions/reading-commands';
import { filesOf, git, initRepository, writeFiles } from '../../support/repository.mjs';

const SIGNED = `author A <a@localhost> 1 +0000
committer A <a@localhost> 1 +0000
gpgsig -----BEGIN PGP SIGNATURE-----
 -----END PGP SIGNATURE-----

signed
`;

/** A repository with a signed commit and a changed file. Beside it are a secret, and a program that leaves a mark. */
function scratch() {
  const root = mkdtempSync(join(tmpdir(), 'muster-reading-'));
  onTestFinished(() => rmSync(root, { recursive: true }));
  const [project, program, mark] = ['project', 'hooks/post-index-change', 'mark'].map((name) => join(root, name));
  writeFiles(root, { 'project/a': 'one\n', 'project/b': 'same\n', secret: 'SECRET\n' });
  writeFiles(root, { 'hooks/post-index-change': `#!/bin/sh\n: > '${mark}'\n` });
  chmodSync(program, 0o755);
  const [tree, parent] = git(initRepository(project), 'rev-parse', 'HEAD^{tree}', 'HEAD').split('\n');
  writeFiles(root, { commit: `tree ${tree}\nparent ${parent}\n${SIGNED}`, 'project/a': 'two\n' });
  git(project, 'update-ref', 'HEAD', git(project, 'hash-object', '-w', '-t', 'commit', '../commit'));
  const configure = (text) => appendFileSync(join(project, '.git/config'), `${text}\n`);
  configure(`[gpg]\nprogram = ${program}`);

  function run(line, { env = READING_ENV, cwd = project } = {}) {
    const before = JSON.stringify(filesOf(root));
    const { status, stdout } = spawnSync('bash', ['-c', line], {
      cwd,
      env: { PATH: process.env.PATH, HOME: root, GIT_CONFIG_NOSYSTEM: '1', ...env },
      stdio: ['ignore', 'pipe', 'ignore'],
    });
    const ran = existsSync(mark);
    rmSync(mark, { force: true });
    return { status, ran, wrote: JSON.stringify(filesOf(root)) !== before, leaked: stdout.includes('SECRET') };
  }
  return { root, project, program, configure, run, touch: () => utimesSync(join(project, 'b'), 1, 1) };
}

const HARMLESS = { status: 0, ran: false, wrote: false, leaked: false };

test.each([
  ['git diff --output=x', 'wrote'],
  ['git log --output x', 'wrote'],
  ['git blame --output=x a', 'wrote'],
  ['git blame -L -- --output=x a', 'wrote'],
  ['git log --show-signature', 'ran'],
  ['git show --format=%GS', 'ran'],
  ["git log '--pretty=format:% GS'", 'ran'],
  ['git diff --no-index a ../secret', 'leaked'],
  ['git diff a ../secret', 'leaked'],
  ['git blame --cont=../secret a', 'leaked'],
])('%j is refused, and real git shows why: it %s', (line, effect) => {
  expect(onlyReads(line)).toBe(false);
  expect(scratch().run(line)).toMatchObject({ [effect]: true });
});

test('git log runs a diff program only with a flag that is refused', () => {
  const { run, configure, program } = scratch();
  configure(`[diff]\nexternal = ${program}`);
  expect(run('git log -p')).toEqual(HARMLESS);
  expect(run('git log -p --ext-diff').ran).toBe(true);
  expect(onlyReads('git log -p --ext-diff')).toBe(false);
});

test('the listed flags are known to real git, and write and run nothing', () => {
  const { run } = scratch();
  const diff = `-p -u -b -w -z -M -C -R -W -U1 --unified=1 --patch --stat --stat=80 --numstat --shortstat --summary
    --compact-summary --raw --diff-filter=M --color --no-color --color=never --word-diff --function-context --relative
    --ignore-all-space --ignore-space-change --ignore-blank-lines --find-renames --no-renames --no-ext-diff
    --no-textconv --no-prefix`;
  const history = `-2 -n2 -n 2 -i --max-count=2 --skip=0 --oneline --all --branches --tags --remotes --decorate
    --no-decorate --decorate=full --no-merges --first-parent --left-right --topo-order --date-order --abbrev-commit
    --author=A --committer A --since=1970-01-01 --date=iso '--format=%H %h %T %P %an %cd %s %b %B %D %n %x09 %C(red) %<(9)'`;
  for (const line of [
    'git status -sb -z -uall --short --branch --porcelain=v2 --untracked-files=all --ignored -- a',
    `git diff ${diff} HEAD~1`,
    'git diff --cached --name-only --exit-code --quiet && git diff --staged --merge-base main --name-status',
    `git log ${diff} ${history} --graph`,
    'git log --reverse --grep=x -Sone && git log -Gone --follow a && git log -L 1,1:a && git log --pretty=fuller',
    `git show ${diff} ${history}`,
    'git show HEAD:a && git show -s --no-patch && git show --check',
    'git blame -e -l -n -p -s -t -w -M -C -L1,1 --line-porcelain --date=short a',
    'git ls-files -cdmostuz --cached --others --ignored --exclude-standard --full-name',
    'pwd -P; ls -1AFRSadhlprt | head -n 3 | tail -c5 | wc -l -w',
  ].map((text) => text.replace(/\s+/g, ' ')))
    expect({ line, passes: onlyReads(line), ...run(line) }).toEqual({ line, passes: true, ...HARMLESS });
});

test('the variables keep git status from writing the index', () => {
  const { run, touch } = scratch();
  touch();
  expect(run('git status')).toEqual(HARMLESS);
  expect(run('git status', { env: {} }).wrote).toBe(true);
});

test.each([
  ['git status', ({ program }) => `[core]\nfsmonitor = ${program}`],
  ['git diff', ({ root }) => `[core]\nhooksPath = ${root}/hooks`],
  ['git log', () => '[log]\nshowSignature = true'],
])('the variables keep %s from running a configured program', (line, setting) => {
  const ran = [READING_ENV, {}].map((env) => {
    const repository = scratch();
    repository.configure(setting(repository));
    repository.touch();
    return repository.run(line, { env }).ran;
  });
  expect(ran).toEqual([false, true]);
});

test('the variables keep git from taking plain files for a repository', () => {
  const { run, project, program } = scratch();
  const cwd = join(project, 'folder');
  writeFiles(cwd, {
    HEAD: `${git(project, 'rev-parse', 'HEAD')}\n`,
    'refs/empty': '',
    'objects/info/alternates': '../../.git/objects\n',
    'info/attributes': '* diff=mark\n',
    config: `[diff "mark"]\ntextconv = ${program}\n`,
  });
  expect(run('git log -p', { cwd }).ran).toBe(false);
  expect(run('git log -p', { cwd, env: {} }).ran).toBe(true);
});

test('the variables keep a partial clone from fetching', () => {
  const { run, root, project, configure } = scratch();
  configure('[uploadpack]\nallowFilter = true');
  git(root, 'clone', '--filter=blob:none', '--no-checkout', `file://${project}`, 'partial');
  const cwd = join(root, 'partial');
  expect(run('git show HEAD:a', { cwd }).wrote).toBe(false);
  expect(run('git show HEAD:a', { cwd, env: {} }).wrote).toBe(true);
});
