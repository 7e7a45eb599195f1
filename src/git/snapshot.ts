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

/** `use` also gets git on the copied index, which then matches the files. */
export async function withSnapshot<T>(
  own: Git,
  { tracked, excluded = [] }: Scope,
  use: (snapshot: Snapshot, git: Git) => T | Promise<T>,
): Promise<T> {
  const scratch = await mkdtemp(join(tmpdir(), 'muster-index-'));
  try {
    const index = join(scratch, 'index');
    const git = new Git(own.folder, index);
    // The index's own time tells git which of its entries are too recent to trust.
    const original = resolve(own.folder, await own.line(['rev-parse', '--git-path', 'index']));
    await cp(original, index, { preserveTimestamps: true }).catch(ignoreMissing);
    if (tracked !== undefined) await git.run(['read-tree', '--reset', tracked]);

    const entries = names((await git.run(['ls-files', '-z', '-v', '--stage'])).output);
    const pathOf = (entry: string): string => entry.slice(entry.indexOf('\t') + 1);
    const assumed = entries.filter((entry) => /^[a-z]/.test(entry)).map(pathOf);
    if (assumed.length > 0)
      await git.run(['update-index', '--no-assume-unchanged', '-z', '--stdin'], { input: asBytes(assumed) });
    if (entries.length > 0) await git.run(['add', '--update']);

    const untracked = names(
      (await git.run(['ls-files', '-z', '-o', '--exclude-standard', ...excluding(excluded)])).output,
    );
    const files = untracked.filter((path) => !path.endsWith('/'));
    if (files.length > 0)
      await git.run(['update-index', '--add', '--remove', '--replace', '-z', '--stdin'], { input: asBytes(files) });

    const submodules = entries.filter((entry) => entry.startsWith(SUBMODULE_MODE, 2)).map(pathOf);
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

const othersIn = async (git: Git, ...options: string[]): Promise<string[]> =>
  (await git.list(['ls-files', '-z', '-o', '--exclude-standard', '--directory', ...options])).map((path) =>
    path.replace(/\/$/, ''),
  );

/** What git would offer to add, with whole folders as one entry. */
export const untrackedIn = (git: Git): Promise<string[]> => othersIn(git, '--no-empty-directory');

/** What git ignores, with whole folders as one entry. */
export const ignoredIn = (git: Git): Promise<string[]> => othersIn(git, '--ignored');

/** Options that make git pass over dependencies, and over `paths` taken literally. */
export const excluding = (paths: string[]): string[] =>
  [...NEVER_ADDED, ...paths.map((path) => `/${path.replace(/[^\w/]/gu, '\\$&')}`)].map((rule) => `--exclude=${rule}`);
