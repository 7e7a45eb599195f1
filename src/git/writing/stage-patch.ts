// Staging a patch for the user's folder, merged with whatever they have changed there.
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Patch } from '../../team/merging/events';
import { carry } from '../commits';
import { cutFiles } from './cut-files';
import { FilesEdited, FilesInTheWay, stageWrite, type Staged, type Write } from './file-writes';
import type { Git } from '../git';
import { snapshot } from '../snapshot';
import { changedEntries, indexOf, sidesOf } from '../tree-entries';
import { find } from '../raw-paths';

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
  // An earlier Apply may have brought a file that git ignores. Left out, it would look as if the user had deleted it.
  const outgoing = sidesOf(await changedEntries(git, write), 'before').map(({ path }) => path);
  return stageMerged(git, write, (await snapshot(git, outgoing)).tree);
}

/**
 * For a patch of which an unknown part has been written by git itself. What is there already agrees with the patch.
 * A file that is missing counts as not yet written, because git removes each before it writes it.
 * One that holds only the start of its new content is written again.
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
