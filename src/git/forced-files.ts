// Files that a member added with `git add -f`. Apply stages nothing, so in the user's folder git ignores them again.
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { retryWhileHeld } from '../workspace/held-files';
import type { Git } from './git';
import { indexOf, parseChanges, sidesOf } from './tree-entries';
import { fileAt, rawPathsOf, type RawPath } from './raw-paths';

/**
 * Lists the ignored files in the folder that are still as the last of `commits` wrote them. A file that the user has
 * changed is left out, because it may now hold something private.
 */
export async function forcedFiles(git: Git, commits: string[]): Promise<RawPath[]> {
  if (commits.length === 0) return [];
  const input = commits.map((commit) => `${commit}\n`).join('');
  const { output } = await git.run(['diff-tree', '--stdin', '--no-commit-id', '-r', '-z', '--raw'], { input });
  const written = sidesOf(parseChanges(rawPathsOf(output)), 'after').filter(({ path }) => fileAt(git.folder, path));
  if (written.length === 0) return [];

  const scratch = await mkdtemp(join(tmpdir(), 'muster-index-'));
  try {
    const index = await indexOf(git, join(scratch, 'index'), written);
    const list = async (...flags: string[]): Promise<RawPath[]> =>
      rawPathsOf((await index.run(['ls-files', '-z', ...flags])).output);
    const ignored = await list('--cached', '--ignored', '--exclude-standard');
    const changed = new Set(ignored.length > 0 ? await list('--modified') : []);
    return ignored.filter((path) => !changed.has(path));
  } finally {
    await retryWhileHeld(() => rm(scratch, { recursive: true, force: true }));
  }
}
