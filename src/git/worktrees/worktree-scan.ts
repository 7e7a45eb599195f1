// Records a worktree's files as a git tree. The content comes from the files. The member's index is read only to learn
// which ignored files it has added by force, which submodules it has moved, and which files its sparse checkout leaves
// out.
import { existsSync } from 'node:fs';
import { readdir, readFile } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { ignoreMissing } from '../../workspace/workspace';
import type { Git } from '../git';
import { readHead, withObjectsOf } from './member-history';
import type { Snapshot } from '../snapshot';
import { isSubmodule, parseChanges, sidesOf, updateIndex, type EntryChange, type TreeEntry } from '../tree-entries';
import { excluding, isNeverAdded } from '../untracked';
import { find, rawPathsOf, readable, type RawPath } from '../raw-paths';

export interface Scope {
  /** The files of this commit count as tracked. */
  tracked: string;
  /** Untracked files and folders to leave out, even if no rule ignores them. */
  excluded: string[];
  /** Counts a file that is missing as unchanged. */
  keepMissing?: boolean;
}

export interface Scan extends Snapshot {
  /** Files that were added by force but are still left out: dependencies, and copies of the user's ignored files. */
  withheld: string[];
}

interface Place {
  /**
   * Runs at the top of the worktree, on an index of Muster's that holds the tracked commit. The scan changes that
   * index.
   */
  git: Git;
  usersFolder: string;
  /** The submodules of the tracked commit. */
  submodules: string[];
}

const listed = async (git: Git, args: string[]): Promise<RawPath[]> =>
  // An index that a member has damaged counts as empty.
  rawPathsOf((await git.run(args, { expect: [128] })).output);

const onIndexOf = (git: Git, gitFolder: string): Git =>
  withObjectsOf(git, gitFolder).withIndex(join(gitFolder, 'index'));

/** What the member has staged or committed since `commit`. */
export async function stagedSince(git: Git, commit: string): Promise<EntryChange[]> {
  const args = ['diff-index', '--cached', '-z', '--raw', '--ignore-submodules=none', commit];
  return parseChanges(await listed(onIndexOf(git, join(git.folder, '.git')), args));
}

export async function scanFiles(place: Place, { tracked, excluded, keepMissing = false }: Scope): Promise<Scan> {
  const { git, usersFolder, submodules } = place;
  const [changed, others, staged, changedSubmodules] = await Promise.all([
    git
      .run(['diff-files', '-z', '--raw', '--ignore-submodules=all'])
      .then(({ output }) => parseChanges(rawPathsOf(output))),
    git
      .run(['ls-files', '-z', '-o', '--exclude-standard', ...excluding(excluded)])
      .then(({ output }) => rawPathsOf(output)),
    stagedSince(git, tracked),
    Promise.all(submodules.map(async (path) => ((await hasChanges(git, join(git.folder, path))) ? [path] : []))),
  ]);
  const untracked = new Set(others.filter((path) => !path.endsWith('/')));
  const forced = staged.flatMap(({ before, after }) =>
    after && !before && !untracked.has(after.path) && find(git.folder, after.path).kind === 'file' ? after.path : [],
  );
  const isCopy = (path: string): boolean =>
    excluded.some((entry) => `${path}/`.startsWith(`${entry}/`)) && existsSync(join(usersFolder, path));
  const withheld = new Set(forced.filter((path) => isNeverAdded(path) || isCopy(readable(path))));

  // A worktree's submodules lag until its setup runs, so only one that was staged has been moved on purpose.
  const moved = staged.flatMap(({ before, after }) =>
    before && after && isSubmodule(before) && isSubmodule(after) ? after : [],
  );
  const removed = keepMissing ? [] : await findRemoved(git, changed, staged);
  const entries = [...removed.map((entry) => ({ ...entry, mode: '0' })), ...moved];
  const present = [
    ...sidesOf(changed, 'after').map(({ path }) => path),
    ...untracked,
    ...forced.filter((path) => !withheld.has(path)),
  ];
  await updateIndex(
    git,
    ['--index-info'],
    entries.map(({ mode, id, path }) => `${mode} ${id}\t${path}`),
  );
  await updateIndex(git, ['--add', '--remove', '--replace', '--stdin'], present);

  const nested = others.filter((path) => path.endsWith('/')).map((path) => readable(path.slice(0, -1)));
  return {
    tree: await git.line(['write-tree']),
    leftOut: [...nested, ...changedSubmodules.flat()],
    withheld: [...withheld].map(readable),
  };
}

async function findRemoved(git: Git, changed: EntryChange[], staged: EntryChange[]): Promise<TreeEntry[]> {
  const deleted = (changes: EntryChange[]): TreeEntry[] =>
    changes.flatMap(({ before, after }) => (!after && before) || []);
  const submodules = deleted(staged).filter(
    (entry) => isSubmodule(entry) && find(git.folder, entry.path).kind === 'nothing',
  );
  const files = deleted(changed);
  if (files.length === 0) return submodules;
  const flagged = new Set(await listed(onIndexOf(git, join(git.folder, '.git')), ['ls-files', '-z', '-t']));
  return [...submodules, ...files.filter(({ path }) => !flagged.has(`S ${path}`))];
}

/** Whether a submodule has uncommitted changes, or files though it was never checked out. */
async function hasChanges(git: Git, folder: string): Promise<boolean> {
  const entries = (await readdir(folder, { withFileTypes: true }).catch(ignoreMissing)) ?? [];
  const mark = entries.find(({ name }) => name === '.git');
  if (!mark) return entries.length > 0;
  const link = mark.isFile() ? await readFile(join(folder, '.git'), 'utf8') : 'gitdir: .git';
  const gitFolder = resolve(folder, link.replace(/^gitdir: /, '').trim());
  const inner = onIndexOf(git.at(folder), gitFolder);
  const changes = await Promise.all([
    listed(inner, ['ls-files', '-z', '-m', '-o', '--exclude-standard']),
    listed(inner, ['diff-index', '--cached', '-z', '--name-only', (await readHead(gitFolder)) ?? 'HEAD']),
  ]);
  return changes.flat().length > 0;
}
