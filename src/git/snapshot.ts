// Records the user's files as a git tree. It works on a copy of their index, so nothing of theirs changes.
import { existsSync } from 'node:fs';
import { cp, mkdtemp, readdir, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { retryWhileHeld } from '../workspace/held-files';
import { ignoreMissing } from '../workspace/workspace';
import { Git } from './git';
import { updateIndex } from './tree-entries';
import { excluding } from './untracked';
import { fileAt, rawPathsOf, readable, type RawPath } from './raw-paths';

export interface Snapshot {
  tree: string;
  /** Nested repositories, and submodules with changes in them. No tree can hold their files. */
  leftOut: string[];
}

/** Each is `<flag> <mode> <id> <stage>\t<path>`. */
const entriesOf = async (git: Git): Promise<string[]> =>
  rawPathsOf((await git.run(['ls-files', '-z', '-v', '--stage'])).output);
const pathOf = (entry: string): string => entry.slice(entry.indexOf('\t') + 1);
const isSubmodule = (entry: string): boolean => entry.startsWith('160000', 2);

/**
 * Git does not look at files that are flagged assume-unchanged or skip-worktree. This clears the flags, so that such
 * files are recorded as they are on disk.
 */
async function distrustFlags(git: Git, entries: string[]): Promise<void> {
  const flagged = (flag: RegExp): string[] => entries.filter((entry) => flag.test(entry)).map(pathOf);
  await updateIndex(git, ['--no-assume-unchanged', '--stdin'], flagged(/^[a-z]/));
  const present = flagged(/^s/i).filter((path) => existsSync(join(git.folder, readable(path))));
  await updateIndex(git, ['--no-skip-worktree', '--stdin'], present);
}

/** The files at `forced` are included even if git ignores them. */
export async function snapshot(own: Git, forced: RawPath[] = []): Promise<Snapshot> {
  const scratch = await mkdtemp(join(tmpdir(), 'muster-index-'));
  try {
    const index = join(scratch, 'index');
    const git = own.withIndex(index);
    // The copy must keep the index's modification time, which tells git which entries are too recent to trust.
    const original = resolve(own.folder, await own.line(['rev-parse', '--git-path', 'index']));
    await cp(original, index, { preserveTimestamps: true }).catch(ignoreMissing);

    const entries = await entriesOf(git);
    await distrustFlags(git, entries);
    if (entries.length > 0) await git.run(['add', '--update', '--sparse']);

    const untracked = rawPathsOf(
      (await git.run(['ls-files', '-z', '-o', '--exclude-standard', ...excluding([])])).output,
    );
    const files = untracked.filter((path) => !path.endsWith('/'));
    const present = forced.filter((path) => fileAt(own.folder, path));
    await updateIndex(git, ['--add', '--remove', '--replace', '--stdin'], [...files, ...present]);

    const leftOut = [
      ...untracked.filter((path) => path.endsWith('/')).map((path) => readable(path.slice(0, -1))),
      ...(await changedSubmodules(own, entries.filter(isSubmodule).map(pathOf).map(readable))),
    ];
    return { tree: await git.line(['write-tree']), leftOut };
  } finally {
    await retryWhileHeld(() => rm(scratch, { recursive: true, force: true }));
  }
}

async function changedSubmodules({ folder }: Git, paths: string[]): Promise<string[]> {
  const changed: string[] = [];
  for (const path of paths) {
    const inner = join(folder, path);
    const changes = existsSync(join(inner, '.git'))
      ? await new Git(inner).list(['status', '-z'])
      : await readdir(inner).catch(ignoreMissing);
    if (changes?.length) changed.push(path);
  }
  return changed;
}
