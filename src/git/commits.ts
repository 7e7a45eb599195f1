// Making, comparing and combining commits. Nothing here touches a file or an index.
import type { Patch } from '../team/merging/events';
import { fieldsOf, type Git } from './git';

export interface FileChange {
  /** The path is relative to the top of the repository. */
  path: string;
  /** Absent for a file that was added, and different for one that was renamed. */
  oldPath?: string;
  isDeleted: boolean;
  /** In a review: what the file can do by itself once it is applied, such as "runs in CI". */
  power?: string;
}

export const treeOf = (git: Git, commit: string): Promise<string> => git.line(['rev-parse', `${commit}^{tree}`]);

/** `content` is a tree, or a commit that stands for its tree. */
export const commit = (git: Git, content: string, parent: string | undefined, message: string): Promise<string> =>
  git.line(['commit-tree', `${content}^{tree}`, ...(parent === undefined ? [] : ['-p', parent])], {
    input: `${message.replaceAll('\0', '')}\n`,
  });

/**
 * Applies `patch` to `onto` by a three-way merge. If there are `conflicts`, the tree holds conflict markers. With
 * `directoryRenames`, a file that one side adds to a folder follows if the other side renames that folder. With
 * `keepBothAdditions`, lines that both sides add to a list in prose are all kept, and their file is listed in `joined`.
 * Git 2.38 cannot be told the merge base, so it is given three new commits for which only one base is possible.
 */
export async function carry(
  { inUsersFolder: git }: Git,
  { from, to }: Patch,
  onto: string,
  { directoryRenames = true, keepBothAdditions = false } = {},
): Promise<{ tree: string; conflicts: string[]; joined: string[] }> {
  const trees = await git.line(['rev-parse', ...[from, to, onto].map((one) => `${one}^{tree}`)]);
  const [before, after = '', target = ''] = trees.split('\n');
  if (before === target) return { tree: after, conflicts: [], joined: [] };
  if (before === after || after === target) return { tree: target, conflicts: [], joined: [] };

  const base = await commit(git, from, undefined, 'base');
  const sides = await Promise.all([commit(git, onto, base, 'ours'), commit(git, to, base, 'theirs')]);
  const config = ['-c', `merge.directoryRenames=${String(directoryRenames)}`];
  const { code, output } = await git.run(
    [...config, 'merge-tree', '--write-tree', '-z', '--name-only', '--no-messages', ...sides],
    {
      expect: [1],
    },
  );
  const [tree = '', ...conflicts] = fieldsOf(output);
  if (code === 1 && conflicts.length === 0) conflicts.push('a folder that was renamed');
  if (!keepBothAdditions || conflicts.length === 0) return { tree, conflicts, joined: [] };
  const { joinAddedLines } = await import('./added-lines.lazy');
  return joinAddedLines(git, sides, { tree, conflicts });
}

export async function changesIn(git: Git, { from, to }: Patch, { renames = false } = {}): Promise<FileChange[]> {
  const fields = await git.list(['diff-tree', '-r', '-z', '--name-status', ...(renames ? ['-M'] : []), from, to]);
  const changes: FileChange[] = [];
  for (let at = 0; at < fields.length;) {
    const [status = '', first = ''] = [fields[at++], fields[at++]];
    const path = status.startsWith('R') ? (fields[at++] ?? '') : first;
    changes.push({ path, oldPath: status === 'A' ? undefined : first, isDeleted: status === 'D' });
  }
  return changes;
}

export const unifiedDiff = (git: Git, { from, to }: Patch): Promise<string> =>
  git.line(['-c', 'core.quotePath=false', 'diff-tree', '-r', '-p', '-M', from, to]);

/** The patch with its binary files and its exact bytes, as `git apply` needs it. */
export const wholePatch = async (git: Git, { from, to }: Patch): Promise<Buffer> =>
  (await git.run(['-c', 'core.quotePath=false', 'diff-tree', '-r', '-p', '-M', '--binary', from, to])).output;

/**
 * The markers that `carry` writes have a commit id, which distinguishes them from a file that only mentions markers.
 */
const MARKER = '^<{7} [0-9a-f]{40}';

/** The files of `patch` in which such a conflict is still marked. */
export async function markedIn(git: Git, { from, to }: Patch): Promise<string[]> {
  const paths = await git.list(['diff-tree', '-r', '-z', '--name-only', '--diff-filter=d', `-G${MARKER}`, from, to]);
  if (paths.length === 0) return [];
  const found = await git.list(['grep', '-lzE', '--no-color', MARKER, to, '--', ...paths], { expect: [1] });
  return found.map((name) => name.slice(to.length + 1));
}

/** The file's content as a checkout would write it, which is after Git LFS and other filters have run. */
export const contentOf = async (git: Git, revision: string, path: string): Promise<Buffer> =>
  (await git.run(['cat-file', '--filters', `${revision}:${path}`])).output;

/** The commit that last changed a line, counted from 1. */
export const authorOfLine = async (git: Git, revision: string, path: string, line: number): Promise<string> =>
  (await git.line(['blame', '--porcelain', '--ignore-revs-file=', `-L${line},${line}`, revision, '--', path])).replace(
    / [^]*/,
    '',
  );

export const lastAuthorOf = (git: Git, revision: string, path: string): Promise<string> =>
  git.line(['rev-list', '-1', revision, '--', path]);
