// What becomes of a team's worktrees when it is shut down. Work that was not merged is first saved as branches.
import { ExpectedError } from '../../../expected-error';
import { saveAsBranch, slug } from '../../../git/refs';
import { removeWorktree } from '../../../git/worktrees/worktree-files';
import { notify } from '../../../team/mail/mailbox';
import { workNotSaved, workSaved, worktreeLeft } from '../../../team/merging/notices';
import { isMustersOwn, USER } from '../../../team/model/names';
import { messageOf } from '../../../team/model/refusal';
import type { Worktree } from '../../../team/model/state';
import type { RepositoryContext } from '../repository-context';
import type { Worktrees } from '.';
import { releaseSlot, slotsOf } from './slots';

/**
 * A worktree that cannot be removed is left on disk, and the user is told where. The team's state forgets it either
 * way. Worktrees are saved before tasks, because a worktree has the newest version of its task's work.
 */
export async function clearWorktrees(context: RepositoryContext, worktrees: Worktrees): Promise<void> {
  const { state } = context;
  await worktrees.onIdle();
  for (const worktree of [...state.worktrees.values()]) {
    const { holder, folder } = worktree;
    const problem = await clear(context, worktrees, worktree).then(() => undefined, messageOf);
    await context.commit((change) => {
      if (problem !== undefined) notify(change, USER, 'quiet', worktreeLeft(folder, problem));
      change.emit({ type: 'worktree-removed', holder });
    });
  }
  for (const { id, work } of state.tasks.values()) if (work) await save(context, id, work.to);
}

/** For a team that is deleted: removes what is left of its worktrees, whatever they hold. */
export async function eraseWorktrees(context: RepositoryContext): Promise<void> {
  const { settings, state } = context;
  const repository = await context.repository();
  const claimed = await slotsOf(settings.worktreeFolder, repository.git.folder, state.id);
  for (const folder of new Set([...claimed, ...[...state.worktrees.values()].map((worktree) => worktree.folder)])) {
    await removeWorktree(repository, folder);
    await releaseSlot(folder);
  }
}

async function clear(context: RepositoryContext, worktrees: Worktrees, { holder, folder }: Worktree): Promise<void> {
  await worktrees.useIfThere(holder, async (sync) => {
    if (isMustersOwn(holder)) return;
    const { work, leftOut } = await sync.collector.takeAll();
    if (work) await save(context, sync.worktree.task ?? holder, work.to);
    if (leftOut.length > 0)
      throw new ExpectedError(
        `Uncommitted changes in these submodules or nested repositories cannot be saved to a branch: ${leftOut.join(', ')}.`,
      );
  });
  await removeWorktree(await context.repository(), folder);
  await releaseSlot(folder);
}

/** If no branch can be created, as on a full disk, the user is given the commit, which the team's refs still keep. */
async function save(context: RepositoryContext, name: string, commit: string): Promise<void> {
  const { state } = context;
  const wanted = `muster/${slug(state.name)}-${slug(name)}`;
  const notice = await context
    .repository()
    .then(({ git }) => saveAsBranch(git, wanted, commit))
    .then(
      (branch) => workSaved(name, branch),
      (error: unknown) => workNotSaved(name, `git branch ${wanted} ${commit}`, messageOf(error)),
    );
  await context.commit((change) => {
    if (state.tasks.has(name)) change.emit({ type: 'work-kept', task: name, work: null });
    notify(change, USER, 'quiet', notice);
  });
}
