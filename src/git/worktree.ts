// Worktrees, which are always detached: they take no branch away from the user.
import { existsSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { Git } from './git';
import { excluding } from './snapshot';

const erase = (path: string): Promise<void> => rm(path, { recursive: true, force: true, maxRetries: 5 });

/** Replaces whatever a cut attempt has left in `folder`. Forcing twice also overrides the lock of such an attempt. */
export async function addWorktree(repository: Git, folder: string, commit: string): Promise<void> {
  await erase(folder);
  await repository.run(['worktree', 'add', '--force', '--force', '--detach', folder, commit]);
}

/** For a worktree from before a restart: the repository may have moved, and a killed git leaves its locks. */
export async function repairWorktree(repository: Git, folder: string): Promise<void> {
  await repository.run(['worktree', 'repair', ...(existsSync(join(folder, '.git')) ? [folder] : [])]);
  const gitFolder = await new Git(folder).line(['rev-parse', '--absolute-git-dir']);
  for (const lock of ['index.lock', 'HEAD.lock']) await erase(join(gitFolder, lock));
}

/** Makes `git status` and `git diff` there show what differs from `commit`. It changes no file, and moves no branch. */
export async function pointAt(worktree: Git, commit: string): Promise<void> {
  await worktree.run(['update-ref', '--no-deref', 'HEAD', commit]);
  await worktree.run(['reset', '--quiet', '--refresh']);
}

/** Drops every change. Ignored files stay, and so do those in `kept`. */
export async function resetTo(worktree: Git, commit: string, kept: string[]): Promise<void> {
  await worktree.run(['checkout', '--quiet', '--force', '--detach', commit]);
  await worktree.run(['clean', '--quiet', '--force', '-d', ...excluding(kept)]);
}

export async function removeWorktree(repository: Git, folder: string): Promise<void> {
  await erase(folder);
  // Git exits with 128 for a folder that it never came to know.
  await repository.run(['worktree', 'remove', '--force', '--force', folder], { expect: [128] });
}
