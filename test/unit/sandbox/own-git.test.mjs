// Muster's own git runs outside the sandbox, on files that a command has written.
import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { carry } from '../../../src/git/commits';
import { commitAll, fingerprint, git, writeFiles } from '../../support/repository.mjs';
import { makeUser } from './rig.mjs';

const head = (folder) => git(folder, 'rev-parse', 'HEAD');

test("the user's filters and merge drivers run their own scripts, and not a member's", async () => {
  const files = {
    'a.txt': 'a\n',
    'clean.sh': 'tr a-z A-Z',
    'merge.sh': 'echo merged > "$1"',
    '.gitattributes': '*.up filter=up\na.txt merge=own\n',
  };
  const { root, home, worktree, checkOut, open } = await makeUser({ files });
  git(root, 'config', 'filter.up.clean', 'sh clean.sh');
  git(root, 'config', 'merge.own.driver', 'sh merge.sh %A');
  const from = head(root);
  const own = await checkOut('1');
  await open().run(
    "for name in clean merge; do echo 'touch ~/ran; cat' > $name.sh; done; echo text > b.up; echo b > a.txt",
  );

  const { tree } = await own.scan({ tracked: from, excluded: [] });
  expect(git(root, 'show', `${tree}:b.up`)).toBe('TEXT');
  writeFiles(root, { 'a.txt': 'c\n' });
  commitAll(root);
  const merged = await carry(own.git, { from, to: tree }, head(root));
  expect(git(root, 'show', `${merged.tree}:a.txt`)).toBe('merged');
  expect(existsSync(join(home, 'ran'))).toBe(false);

  git(root, '--work-tree', worktree, '-C', worktree, '--git-dir', join(root, '.git'), 'hash-object', 'b.up');
  expect(existsSync(join(home, 'ran'))).toBe(true);
});

test("nested repositories, links and named pipes have no say in Muster's git", async () => {
  const { root, home, worktree, worktreeFiles, open } = await makeUser();
  const [commit, before] = [head(root), fingerprint(root)];
  const { report } = await open().run(`set -e
    git init -q nested; cd nested; touch b; git add b; git -c user.name=a -c user.email=a@b commit -qm b; cd ..
    git add nested 2>/dev/null; git -C nested config core.fsmonitor 'touch ~/ran'
    rm -r .git/refs .git/info; ln -s ~/project/.git/refs ~/project/.git/info .git/
    rm .git/packed-refs; mkfifo .git/packed-refs; rm a.txt; ln -s ~/project/a.txt a.txt; ln -s ~/project dist`);
  expect(report).toBe('[exit code 0]');

  expect((await worktreeFiles.scan({ tracked: commit, excluded: [] })).leftOut).toEqual(['nested']);
  await worktreeFiles.setAside();
  await worktreeFiles.startFrom(commit);
  expect(existsSync(join(home, 'ran'))).toBe(false);
  execFileSync('git', ['status'], { cwd: join(worktree, 'nested'), stdio: 'ignore' });
  expect(existsSync(join(home, 'ran'))).toBe(true);

  await worktreeFiles.checkOut(commit);
  expect(fingerprint(root)).toEqual(before);
});

test('a repository that Muster has to make again stays protected from a command that is still running', async () => {
  const { root, worktree, worktreeFiles, open } = await makeUser();
  const running = open().start(
    'rm .git/HEAD; echo gone; until [ -e .git/HEAD ]; do sleep 0.05; done; echo "[harm]" >> .git/config',
  );
  await expect.poll(running.output, { timeout: 20_000 }).toBe('gone\n');
  await worktreeFiles.pointAt(head(root));
  expect((await running.done).report).toContain('Read-only file system');
  expect(git(worktree, 'status', '--short')).toBe('');
});

test("an object that a member has stored under another's id does not get into the user's repository", async () => {
  const { root, worktree, worktreeFiles, open } = await makeUser();
  const { report } = await open().run(`set -e
    place() { echo .git/objects/\${1:0:2}/\${1:2}; }
    echo real > b; git add b; git -c user.name=a -c user.email=a@b commit -qm b
    mv -f $(place $(echo forged | git hash-object -w --stdin)) $(place $(git hash-object b)); git hash-object b`);
  const [id] = report.split('\n');
  expect(git(worktree, 'cat-file', '-p', id)).toBe('forged');

  await worktreeFiles.history.fetch(head(worktree), head(root));
  expect(git(root, 'log', '-1', '--format=%s', head(worktree))).toBe('b');
  expect(() => git(root, 'cat-file', '-p', id)).toThrow();
});
