// Finds out from the user's history whether they have committed a change, whatever they have done to its files since.
import type { Patch } from '../team/merging/events';
import { carry, changesIn, treeOf } from './commits';
import type { Git } from './git';

/** Checking a commit costs a merge. A change is usually in one of the first commits that touch its files. */
const MAX_COMMITS_TRIED = 50;

export const isAncestor = async (git: Git, commit: string, of: string): Promise<boolean> =>
  (await git.run(['merge-base', '--is-ancestor', commit, of], { expect: [1] })).code === 0;

/** Whether applying `patch` to `commit` would change nothing. */
export async function contains(git: Git, commit: string, patch: Patch): Promise<boolean> {
  const { tree, conflicts } = await carry(git, patch, commit, { directoryRenames: false });
  return conflicts.length === 0 && tree === (await treeOf(git, commit));
}

/** Whether one of the commits after `since` and up to `head` contains `patch`, as after a squash or a rebase. */
export async function wasCommitted(git: Git, patch: Patch, since: string | undefined, head: string): Promise<boolean> {
  const paths = (await changesIn(git, patch)).map(({ path }) => path).filter((path) => !path.includes('\n'));
  if (paths.length === 0) return false;
  const input = [head, ...(since === undefined ? [] : [`^${since}`]), '--', ...paths, ''].join('\n');
  const commits = await git.line(['rev-list', '--reverse', '--topo-order', '--full-history', '--stdin'], { input });
  for (const commit of commits.split('\n').filter(Boolean).slice(0, MAX_COMMITS_TRIED))
    if (await contains(git, commit, patch)) return true;
  return false;
}
