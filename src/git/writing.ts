// Bringing a patch into a folder's files, by a three-way merge with whatever is there now.
import { lstat, readdir } from 'node:fs/promises';
import { join, posix } from 'node:path';
import type { Patch } from '../team/merging/events';
import { relativePath } from '../workspace/paths';
import { ignoreMissing } from '../workspace/workspace';
import { carry, changesIn, type FileChange } from './commits';
import type { Git } from './git';
import { withSnapshot, type Scope } from './snapshot';

export interface Plan {
  /** From the folder as it is to the folder as it would be. Both are trees. */
  patch: Patch;
  changes: FileChange[];
  /** These would get conflict markers. */
  conflicts: string[];
  /** Ignored files that would be overwritten. Git would not mention them. */
  inTheWay: string[];
  /** Refuses, and writes nothing, if a file that it changes has been edited since the plan was made. */
  write(): Promise<void>;
}

/** The folder's own index stays as it is. Doing it again changes nothing, which is how a cut write is finished. */
export const withPlan = <T>(own: Git, scope: Scope, wanted: Patch, use: (plan: Plan) => Promise<T>): Promise<T> =>
  withSnapshot(own, scope, async ({ tree: from }, git) => {
    const { tree: to, conflicts } = await carry(git, wanted, from);
    const changes = await changesIn(git, { from, to });
    return use({
      patch: { from, to },
      changes,
      conflicts,
      inTheWay: await inTheWay(git.folder, changes),
      async write() {
        // Git would pass over the files that a sparse checkout leaves out.
        const input = changes.flatMap(({ oldPath }) => (oldPath === undefined ? [] : `${oldPath}\0`)).join('');
        if (await isSparse(git)) await git.run(['update-index', '--no-skip-worktree', '-z', '--stdin'], { input });
        await git.run(['read-tree', '-m', '-u', '--no-sparse-checkout', from, to]);
      },
    });
  });

const isSparse = async (git: Git): Promise<boolean> =>
  (await git.line(['config', '--bool', 'core.sparseCheckout'], { expect: [1] })) === 'true';

async function inTheWay(folder: string, changes: FileChange[]): Promise<string[]> {
  const added = new Set(changes.filter(({ oldPath }) => oldPath === undefined).map(({ path }) => path));
  const deleted = new Set(changes.filter(({ isDeleted }) => isDeleted).map(({ path }) => path));
  const withParents = new Set(added);
  for (const path of withParents) if (path.includes('/')) withParents.add(posix.dirname(path));

  const found: string[] = [];
  for (const path of withParents) {
    const there = await lstat(join(folder, path)).catch(ignoreMissing);
    if (there && !there.isDirectory()) found.push(path);
    if (!there?.isDirectory() || !added.has(path)) continue;
    for (const entry of await readdir(join(folder, path), { recursive: true, withFileTypes: true }))
      if (!entry.isDirectory()) found.push(relativePath(folder, join(entry.parentPath, entry.name)));
  }
  return found.filter((path) => !deleted.has(path));
}
