// Lays out the tour: its extension, and a copy of the sample project. F5 runs this file, for out/tour/.
import { cp, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { initRepository } from '../test/support/repository.mjs';
import { buildCompanion } from './build.mjs';
import { isMain, root } from './project.mjs';

export const tourSource = join(root, 'tour/extension');

/** The copy is a repository of its own, so the team works in worktrees. */
export async function copySample(folder) {
  const project = join(folder, 'tally');
  await rm(project, { recursive: true, force: true });
  await cp(join(root, 'tour/sample'), project, { recursive: true });
  return initRepository(project);
}

export const buildTour = (folder) => buildCompanion(tourSource, join(folder, 'extension'));

if (isMain(import.meta)) {
  const folder = join(root, 'out/tour');
  await Promise.all([buildTour(folder), copySample(folder)]);
}
