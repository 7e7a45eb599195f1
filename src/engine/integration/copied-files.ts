// `muster.copyFiles`: bringing ignored files from the user's folder into a worktree.
import { existsSync } from 'node:fs';
import { cp, stat } from 'node:fs/promises';
import { join, posix } from 'node:path';
import type { Repository } from '../../git/repository';
import { ignoredIn } from '../../git/untracked';
import { ignoreMissing } from '../../workspace/workspace';

/** A copy that a member has edited stays until the user edits the original. */
async function isOutdated(original: string, copy: string): Promise<boolean> {
  const [source, target] = await Promise.all([stat(original), stat(copy).catch(ignoreMissing)]);
  return !target || source.isDirectory() || source.ctimeMs > target.mtimeMs;
}

/** Copies what fits `patterns` and gives its paths. Only what git ignores needs copying. */
export async function copyFiles(
  { git, prefix }: Pick<Repository, 'git' | 'prefix'>,
  worktree: string,
  patterns: string[],
): Promise<string[]> {
  const wanted = patterns.map((pattern) => posix.join(prefix, pattern.trim().replaceAll('\\', '/')).replace(/\/$/, ''));
  const ignored = await ignoredIn(git);
  const { picomatch } = await import('../../workspace/libraries.lazy');
  const fits = picomatch(wanted, { dot: true });
  const paths = [
    ...ignored.filter((path) => wanted.includes(path) || fits(path)),
    ...wanted.filter(
      (path) => ignored.some((folder) => path.startsWith(`${folder}/`)) && existsSync(join(git.folder, path)),
    ),
  ];
  for (const path of paths)
    await cp(join(git.folder, path), join(worktree, path), {
      recursive: true,
      dereference: true,
      filter: isOutdated,
    });
  return paths;
}
