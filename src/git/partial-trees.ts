// Trees that hold only some files of a change.
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Patch } from '../team/merging/events';
import { commit } from './commits';
import type { Git } from './git';
import { readable, type RawPath } from './raw-paths';
import { changedEntries, indexOf, sidesOf, type EntryChange } from './tree-entries';

/** `git update-index` removes an entry that is given this mode. */
const REMOVED = '0';

const pathOf = ({ before, after }: EntryChange): RawPath => (after ?? before)?.path ?? '';

async function treeWith(git: Git, onto: string, changes: EntryChange[]): Promise<string> {
  const scratch = await mkdtemp(join(tmpdir(), 'muster-index-'));
  try {
    const index = join(scratch, 'index');
    await git.withIndex(index).run(['read-tree', onto]);
    const removals = sidesOf(changes, 'before').map((entry) => ({ ...entry, mode: REMOVED }));
    return await (await indexOf(git, index, [...removals, ...sidesOf(changes, 'after')])).line(['write-tree']);
  } finally {
    await rm(scratch, { recursive: true, force: true });
  }
}

/**
 * The tree of `patch.from` with the files at `paths` as `patch.to` has them.
 * `displaced` names the other files that have to go, where a file takes the place of a folder or the reverse.
 */
export async function treeWithOnly(
  git: Git,
  patch: Patch,
  paths: ReadonlySet<string>,
): Promise<{ tree: string; displaced: string[] }> {
  const chosen = (await changedEntries(git, patch)).filter((change) => paths.has(readable(pathOf(change))));
  const tree = await treeWith(git, patch.from, chosen);
  const changed = (await changedEntries(git, { from: patch.from, to: tree })).map((change) => readable(pathOf(change)));
  return { tree, displaced: changed.filter((path) => !paths.has(path)) };
}

/**
 * Rebuilds `steps`, which start at `taken.from`, so that they start at `taken.to`, which already holds some of their
 * changes. Changes to a file in `taken` are dropped, up to the last step after which that file is the same as in
 * `taken.to`.
 */
export async function stepsAfter(git: Git, taken: Patch, steps: Patch[]): Promise<Patch[]> {
  const takenPaths = (await changedEntries(git, taken)).map(pathOf);
  const settled = new Set<RawPath>();
  const trees: string[] = [];
  for (const { to } of steps.toReversed()) {
    const differences = await changedEntries(git, { from: to, to: taken.to });
    const differing = new Set(differences.map(pathOf));
    for (const path of takenPaths) if (!differing.has(path)) settled.add(path);
    const ahead = differences.filter((change) => settled.has(pathOf(change)));
    trees.unshift(await treeWith(git, to, ahead));
  }
  const rest: Patch[] = [];
  for (const tree of trees) {
    const from = rest.at(-1)?.to ?? taken.to;
    rest.push({ from, to: await commit(git, tree, from, 'Work that is not applied yet') });
  }
  return rest;
}
