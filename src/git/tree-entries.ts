// The entries in which two trees differ, and scratch indexes that hold only some entries of a tree.
import type { Patch } from '../team/merging/events';
import type { Git } from './git';
import { asInput, rawPathsOf, type RawPath } from './raw-paths';

export interface TreeEntry {
  path: RawPath;
  mode: string;
  id: string;
}

/** At least one side is present. A renamed file has a different path on each side. */
export interface EntryChange {
  before?: TreeEntry;
  after?: TreeEntry;
}

export const isSubmodule = ({ mode }: Pick<TreeEntry, 'mode'>): boolean => mode === '160000';
export const isExecutable = ({ mode }: TreeEntry): boolean => mode === '100755';
export const isRegular = ({ mode }: TreeEntry): boolean => mode.startsWith('100');
export const isAttributesFile = ({ path }: TreeEntry): boolean => /(^|\/)\.gitattributes$/.test(path);

export const sidesOf = (changes: EntryChange[], side: keyof EntryChange): TreeEntry[] =>
  changes.flatMap((change) => change[side] ?? []);

export async function changedEntries(git: Git, { from, to }: Patch, { renames = false } = {}): Promise<EntryChange[]> {
  const options = ['-r', '-z', '--raw', '--ignore-submodules=none', ...(renames ? ['-M'] : [])];
  return parseChanges(rawPathsOf((await git.run(['diff-tree', ...options, from, to])).output));
}

/** Takes the fields that git's diff commands print with `-z --raw`. */
export function parseChanges(fields: string[]): EntryChange[] {
  const changes: EntryChange[] = [];
  for (let at = 0; at < fields.length;) {
    // `:<old mode> <new mode> <old id> <new id> <status>`, then one path, or two for a rename.
    const [oldMode = '', mode = '', oldId = '', id = '', status = ''] = (fields[at++] ?? '').slice(1).split(' ');
    const oldPath = fields[at++] ?? '';
    const path = status.startsWith('R') ? (fields[at++] ?? '') : oldPath;
    changes.push({
      before: status === 'A' ? undefined : { path: oldPath, mode: oldMode, id: oldId },
      after: status === 'D' ? undefined : { path, mode, id },
    });
  }
  return changes;
}

export async function updateIndex(git: Git, options: string[], lines: string[]): Promise<void> {
  if (lines.length > 0) await git.run(['update-index', '-z', ...options], { input: asInput(lines) });
}

/** Adds `entries` to the index `file`, and returns a git that uses that index. */
export async function indexOf(git: Git, file: string, entries: TreeEntry[]): Promise<Git> {
  const scratch = git.withIndex(file);
  const input = asInput(entries.map(({ mode, id, path }) => `${mode} ${id}\t${path}`));
  await scratch.run(['update-index', '-z', '--index-info'], { input });
  return scratch;
}

/** Writes entries of git's index under `folder`, through filters and with the configured line ends. */
export async function checkOut(git: Git, paths: RawPath[], folder: string): Promise<void> {
  if (paths.length === 0) return;
  await git.run(['checkout-index', '--force', `--prefix=${folder}/`, '-z', '--stdin'], { input: asInput(paths) });
}
