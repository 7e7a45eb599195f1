// A judge's worktree. Nothing in it is ever collected, and the next judge finds only what the setup made.
import type { Profile } from '../../../team/model/events';
import type { WorktreeSync } from './worktree-sync';

type Judge = NonNullable<Profile['judge']>;

/** The judges whose files this process has already checked out. */
const served = new WeakSet<Judge>();

export async function putFilesFor(judge: Judge, { mover }: WorktreeSync): Promise<void> {
  if (served.has(judge)) return;
  const { commit } = judge;
  await mover.move({ files: { from: (await mover.scan()).tree, to: commit }, onto: commit });
  served.add(judge);
}
