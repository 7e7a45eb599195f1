// Staging a patch for the user's folder, merged with whatever they have changed there.
import { createHash } from 'node:crypto';
import { createReadStream } from 'node:fs';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Patch } from '../../team/merging/events';
import { carry } from '../commits';
import type { Git } from '../git';
import { find, locate, statOf } from '../raw-paths';
import { snapshot } from '../snapshot';
import { changedEntries, checkOut, indexOf, isRegular, sidesOf, type TreeEntry } from '../tree-entries';
import { FilesEdited, FilesInTheWay, stageWrite, type Staged, type Write } from './file-writes';

export type StagedPatch =
  /** None of the patch's files had been changed. */
  | { kind: 'exact'; staged: Staged }
  /** `files` are two trees: all of the folder as it is, and as it will be. */
  | { kind: 'merged'; staged: Staged; files: Patch }
  | { kind: 'conflict'; conflicts: string[] };

/** Looks at the rest of the folder only if one of the patch's own files has been changed, since it may have been renamed. */
export async function stagePatch(git: Git, write: Write): Promise<StagedPatch> {
  const staged = await stageWrite(git, write).catch((error: unknown) => {
    if (!(error instanceof FilesEdited || error instanceof FilesInTheWay)) throw error;
  });
  if (staged && !staged.hasMissing) return { kind: 'exact', staged };
  await rm(write.folder, { recursive: true, force: true });
  // An earlier Apply may have added a file that git ignores. If the snapshot left it out, the user would seem to have
  // deleted it.
  const outgoing = sidesOf(await changedEntries(git, write), 'before').map(({ path }) => path);
  return stageMerged(git, write, (await snapshot(git, outgoing)).tree);
}

/**
 * Stages the rest of a patch after git itself has written an unknown part of it. Whatever has been written agrees with
 * the patch. A missing file counts as not yet written, because git removes each file before it writes it. A file that
 * holds only the start of its new content is written again.
 */
export async function stageRest(git: Git, write: Write): Promise<StagedPatch> {
  const edits = (await changedEntries(git, write)).filter(({ after }) => after);
  const missing = sidesOf(edits, 'before').filter(({ path }) => find(git.folder, path).kind === 'nothing');
  const scratch = await mkdtemp(join(tmpdir(), 'muster-index-'));
  try {
    const index = join(scratch, 'index');
    await git.withIndex(index).run(['read-tree', (await snapshot(git)).tree]);
    const from = await (await indexOf(git, index, missing)).line(['write-tree']);
    const mended = await indexOf(git, index, await cutFiles(git, write, from, scratch));
    return await stageMerged(git, write, from, await mended.line(['write-tree']));
  } finally {
    await rm(scratch, { recursive: true, force: true });
  }
}

/** The files hold `from`, and the patch is merged into `onto`. */
async function stageMerged(git: Git, write: Write, from: string, onto = from): Promise<StagedPatch> {
  const { tree: to, conflicts } = await carry(git, write, onto, { directoryRenames: false });
  if (conflicts.length > 0) return { kind: 'conflict', conflicts };
  return { kind: 'merged', staged: await stageWrite(git, { ...write, from, to }), files: { from, to } };
}

/**
 * The entries of `patch.to` whose files hold only their first bytes, or none. `present` is the tree of the files as they
 * are. Writing such a file whole loses no byte of it.
 */
async function cutFiles(git: Git, patch: Patch, present: string, scratch: string): Promise<TreeEntry[]> {
  const touched = await changedEntries(git, { from: patch.from, to: present });
  const found = new Map(touched.flatMap(({ after }) => (after && isRegular(after) ? [[after.path, after.id]] : [])));
  const doubtful = (await changedEntries(git, patch)).flatMap(({ after }) =>
    after && isRegular(after) && (found.get(after.path) ?? after.id) !== after.id ? after : [],
  );
  const whole = join(scratch, 'whole');
  const paths = doubtful.map(({ path }) => path);
  await checkOut(await indexOf(git, join(scratch, 'whole-index'), doubtful), paths, whole);

  const cut: TreeEntry[] = [];
  for (const entry of doubtful)
    if (await isStartOf(locate(git.folder, entry.path), locate(whole, entry.path))) cut.push(entry);
  return cut;
}

async function isStartOf(part: Buffer, whole: Buffer): Promise<boolean> {
  const length = Number(statOf(part)?.size ?? 0);
  return length === 0 || (await digestOf(part, length)) === (await digestOf(whole, length));
}

async function digestOf(file: Buffer, length: number): Promise<string> {
  const hash = createHash('sha256');
  const chunks: AsyncIterable<Buffer> = createReadStream(file, { end: length - 1 });
  for await (const chunk of chunks) hash.update(chunk);
  return hash.digest('hex');
}
