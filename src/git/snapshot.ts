// A folder's files as a git tree, taken through a copy of its index, so that nothing of the owner's changes.
import { existsSync } from 'node:fs';
import { cp, mkdtemp, readdir, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { ignoreMissing } from '../workspace/workspace';
import { Git } from './git';

export interface Scope {
  /** The files of this commit count as tracked. By default, those in the folder's own index do. */
  tracked?: string;
  /** Untracked files and folders to leave out, even if no rule ignores them. */
  excluded?: string[];
}

export interface Snapshot {
  tree: string;
  /** Nested repositories, and submodules with changes in them. No tree can hold their files. */
  leftOut: string[];
}

/** A link by one of these names escapes the usual rule, which ends in a slash. */
const NEVER_ADDED = ['node_modules', '.venv'];
const SUBMODULE_MODE = '160000';

/** File names pass through as bytes, because they need not be UTF-8. */
const names = (output: Buffer): string[] => output.toString('latin1').split('\0').slice(0, -1);
const asBytes = (paths: string[]): Buffer => Buffer.from(paths.map((path) => `${path}\0`).join(''), 'latin1');
const readable = (name: string): string => Buffer.from(name, 'latin1').toString();

/** Each is `<flag> <mode> <id> <stage>\t<path>`. */
const entriesOf = async (git: Git): Promise<string[]> =>
  names((await git.run(['ls-files', '-z', '-v', '--stage'])).output);
const pathOf = (entry: string): string => entry.slice(entry.indexOf('\t') + 1);
const withoutFlag = (entry: string): string => entry.slice(2);
const isSubmodule = (entry: string): boolean => withoutFlag(entry).startsWith(SUBMODULE_MODE);

async function updateIndex(git: Git, options: string[], lines: string[]): Promise<void> {
  if (lines.length > 0) await git.run(['update-index', '-z', ...options], { input: asBytes(lines) });
}

/** What only a worktree's own index can tell: the ignored files that were added by force, and where its submodules are. */
async function stagedIn(git: Git, excluded: string[]): Promise<{ forced: string[]; submodules: string[] }> {
  const matching = async (...rules: string[]): Promise<string[]> =>
    names((await git.run(['ls-files', '-z', '--cached', '--ignored', ...rules])).output);
  const [ignored, unwanted, entries] = await Promise.all([
    matching('--exclude-standard'),
    matching(...excluding(excluded)),
    entriesOf(git),
  ]);
  const submodules = entries.filter(isSubmodule);
  const skipped = new Set([...unwanted, ...submodules.map(pathOf)]);
  return { forced: ignored.filter((path) => !skipped.has(path)), submodules };
}

/** Git does not look at files that are flagged assume-unchanged or skip-worktree. Those that are there count as they are. */
async function distrustFlags(git: Git, entries: string[]): Promise<void> {
  const flagged = (flag: RegExp): string[] => entries.filter((entry) => flag.test(entry)).map(pathOf);
  await updateIndex(git, ['--no-assume-unchanged', '--stdin'], flagged(/^[a-z]/));
  const present = flagged(/^s/i).filter((path) => existsSync(join(git.folder, readable(path))));
  await updateIndex(git, ['--no-skip-worktree', '--stdin'], present);
}

/** `use` also gets git on the copied index, which then matches the files. */
export async function withSnapshot<T>(
  own: Git,
  { tracked, excluded = [] }: Scope,
  use: (snapshot: Snapshot, git: Git) => T | Promise<T>,
): Promise<T> {
  const scratch = await mkdtemp(join(tmpdir(), 'muster-index-'));
  try {
    const index = join(scratch, 'index');
    const git = own.withIndex(index);
    // The index's own time tells git which of its entries are too recent to trust.
    const original = resolve(own.folder, await own.line(['rev-parse', '--git-path', 'index']));
    await cp(original, index, { preserveTimestamps: true }).catch(ignoreMissing);
    const staged = tracked === undefined ? undefined : await stagedIn(git, excluded);
    if (tracked !== undefined) await git.run(['read-tree', '--reset', tracked]);

    const entries = await entriesOf(git);
    await distrustFlags(git, entries);
    if (entries.length > 0) await git.run(['add', '--update', '--sparse']);

    const untracked = names(
      (await git.run(['ls-files', '-z', '-o', '--exclude-standard', ...excluding(excluded)])).output,
    );
    const files = [...untracked.filter((path) => !path.endsWith('/')), ...(staged?.forced ?? [])];
    await updateIndex(git, ['--add', '--remove', '--replace', '--stdin'], files);

    const submodules = entries.filter(isSubmodule).map(pathOf);
    // A worktree's submodules lag until its setup runs, so only one that was staged has been moved on purpose.
    const pinned = staged?.submodules.filter((entry) => submodules.includes(pathOf(entry))) ?? [];
    await updateIndex(git, ['--index-info'], pinned.map(withoutFlag));

    const leftOut = [
      ...untracked.filter((path) => path.endsWith('/')).map((path) => readable(path.slice(0, -1))),
      ...(await changedSubmodules(own, submodules.map(readable))),
    ];
    return await use({ tree: await git.line(['write-tree']), leftOut }, git);
  } finally {
    await rm(scratch, { recursive: true, force: true });
  }
}

export const snapshot = (git: Git, scope: Scope = {}): Promise<Snapshot> => withSnapshot(git, scope, (taken) => taken);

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

/** Options that make git pass over dependencies, and over `paths` taken literally. */
export const excluding = (paths: string[]): string[] =>
  [...NEVER_ADDED, ...paths.map((path) => `/${path.replace(/[^\w/]/gu, '\\$&')}`)].map((rule) => `--exclude=${rule}`);
