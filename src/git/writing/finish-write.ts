// Puts a staged write in place, or takes it back. Every step can be repeated safely, so the process may be killed at
// any point.
import { renameSync, unlinkSync } from 'node:fs';
import { ExpectedError } from '../../expected-error';
import { retryWhileHeld } from '../../workspace/held-files';
import { syncFolderAt } from './staged-files';
import {
  changeAt,
  fileAt,
  filesUnder,
  find,
  forEachConcurrently,
  forEachYielding,
  locate,
  makeParents,
  parentsOf,
  pruneFolders,
  readable,
  removeEmptyTree,
  stampOf,
  statOf,
  type RawPath,
} from '../raw-paths';
import { enterPhase, keptFile, newFiles, readManifest, type Entry, type Manifest } from './write-manifest';

export type WriteResult =
  | { outcome: 'finished' }
  | {
      outcome: 'rolled-back';
      /** Files that someone has changed since the write was staged. They are as that person left them. */
      edited: string[];
      /** What the file system refused, if that stopped the write in this call. */
      cause?: unknown;
    };

export async function finish(root: string, folder: string): Promise<WriteResult | undefined> {
  const manifest = await readManifest(folder);
  if (!manifest) return undefined;
  const { phase, entries } = manifest;
  if (phase === 'finished') return { outcome: 'finished' };

  let cause: unknown;
  if (phase === 'staged') {
    try {
      await goForward(root, folder, manifest);
      await enterPhase(folder, 'staged', 'finished');
      return { outcome: 'finished' };
    } catch (error) {
      if (!(error instanceof Edited)) cause = error;
      await enterPhase(folder, 'staged', 'rolling-back');
    }
  }
  if (phase !== 'rolled-back') {
    await goBack(root, folder, manifest);
    await enterPhase(folder, 'rolling-back', 'rolled-back');
  }
  const edited = entries.filter((entry) => !isAsBefore(root, entry)).map(({ path }) => readable(path));
  return { outcome: 'rolled-back', edited, cause };
}

class Edited extends ExpectedError {
  static override readonly className = 'Edited';
}

/**
 * Replaces the file that has the stamp `expected` with `source`. Without `expected` it creates the file, and without
 * `source` it removes it.
 */
interface Step {
  path: RawPath;
  expected?: string;
  source?: Buffer;
}

async function goForward(root: string, folder: string, { entries, submodules, folderModes }: Manifest): Promise<void> {
  const steps = entries.map(({ path, before, after }): Step => {
    return { path, expected: before, source: after === undefined ? undefined : locate(newFiles(folder), path) };
  });
  await takeSteps(root, steps, new Map(folderModes), () => {
    throw new Edited();
  });
  for (const path of submodules.removed) pruneFolders(root, path);
  for (const path of submodules.added) if (find(root, path).kind === 'nothing') makeParents(root, `${path}/`);
}

function goBack(root: string, folder: string, { entries, folderModes }: Manifest): Promise<void> {
  const steps = entries.map(({ path, kept, after }) => ({
    path,
    expected: after,
    source: kept && keptFile(folder, kept.name),
  }));
  return takeSteps(root, steps, new Map(folderModes), () => undefined);
}

/** Removals go first, since a file may take the place of a folder, or a folder that of a file or a link. */
async function takeSteps(
  root: string,
  steps: Step[],
  modes: Map<RawPath, number>,
  onUnexpected: () => void,
): Promise<void> {
  const removals = steps.filter(({ source }) => !source);
  await forEachYielding([...removals, ...steps.filter(({ source }) => source)], async (step) => {
    if (!(await retryWhileHeld(() => take(root, step, modes)))) onUnexpected();
  });
  await forEachYielding(removals, ({ path }) => pruneFolders(root, path));
  const folders = new Set(['.', ...steps.flatMap(({ path }) => parentsOf(path))]);
  await forEachConcurrently([...folders], (path) => syncFolderAt(root, path));
}

/**
 * Returns whether the step is done, now or earlier. It is synchronous, to leave no time between checking the file and
 * renaming it.
 */
function take(root: string, { path, expected, source }: Step, modes: Map<RawPath, number>): boolean {
  const found = find(root, path);
  const stamp = found.kind === 'file' ? stampOf(found.stats) : undefined;
  if (!source) {
    if (stamp === undefined) return true;
    if (stamp === expected) changeAt(root, path, unlinkSync);
    return stamp === expected;
  }
  // If the source is gone and the old file is still there, a power cut has lost the source.
  if (!statOf(source)) return expected === undefined || stamp !== expected;
  if (found.kind === 'blocked' || stamp !== expected) return false;
  if (found.kind === 'nothing') makeParents(root, path, modes);
  if (found.kind === 'folder') {
    if (filesUnder(root, path).length > 0) return false;
    removeEmptyTree(root, path);
  }
  changeAt(root, path, (file) => renameSync(source, file));
  return true;
}

function isAsBefore(root: string, { path, before, kept }: Entry): boolean {
  const stamp = stampOf(fileAt(root, path));
  return stamp === before || stamp === kept?.stamp;
}
