// What git does differently on Windows, brought about with this machine's git.
import { chmodSync, readdirSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import which from 'which';
import { openRepository } from '../../../src/git/repository';
import { snapshot } from '../../../src/git/snapshot';
import { WorktreeFiles } from '../../../src/git/worktrees/worktree-files';
import { git, initRepository, writeFiles } from '../../support/repository.mjs';
import { scratchFolder } from '../../support/rig.mjs';

async function checkedOut() {
  const root = scratchFolder({ a: 'text' });
  initRepository(root);
  const repository = await openRepository(root);
  const commit = await repository.git.line(['rev-parse', 'HEAD']);
  const worktree = new WorktreeFiles(repository, join(scratchFolder(), 'Application Support', '1'));
  await worktree.checkOut(commit);
  return { root, repository, commit, worktree };
}

// Only Git for Windows refuses `nul`. Every git refuses `git~1`, in the same check.
test('a file whose name git refuses is left out of a snapshot and of a scan, and the other files are kept', async () => {
  const { root, repository, commit, worktree } = await checkedOut();
  for (const folder of [root, worktree.folder]) writeFiles(folder, { 'git~1': '', b: '' });
  await expect(repository.git.run(['add', '--', 'git~1'])).rejects.toThrow('invalid path');

  for (const { tree } of [await snapshot(repository.git), await worktree.scan({ tracked: commit, excluded: [] })])
    expect(await repository.git.list(['ls-tree', '-z', '--name-only', tree])).toEqual(['a', 'b']);
});

test('a worktree is used again although git cannot remove a file named nul from it', async () => {
  const { commit, worktree } = await checkedOut();
  writeFiles(worktree.folder, { nul: '', 'build/nul': '' });
  const refusal = `case " $* " in *" clean "*) find '${worktree.folder}' -name nul | grep -q . && exit 1;; esac`;
  const programs = scratchFolder({ git: `#!/bin/sh\n${refusal}\nexec '${which.sync('git')}' "$@"\n` });
  chmodSync(join(programs, 'git'), 0o755);
  vi.stubEnv('PATH', programs + delimiter + process.env.PATH);
  onTestFinished(vi.unstubAllEnvs);

  await worktree.checkOut(commit);

  expect(readdirSync(worktree.folder).sort()).toEqual(['.git', 'a']);
});

test("a member's git takes long paths, whatever the user has set", async () => {
  const { root, commit, worktree } = await checkedOut();
  git(root, 'config', 'core.longpaths', 'false');
  await worktree.reopen(commit, []);
  expect(git(worktree.folder, 'config', 'core.longpaths').trim()).toBe('true');
});
