// Having a team's worktrees, one step at a time in each, and in a known state whatever was cut short.
import { existsSync } from 'node:fs';
import { mkdir } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import PQueue from 'p-queue';
import { Git } from '../../git/git';
import { addWorktree, repairWorktree } from '../../git/worktree';
import type { Worktree } from '../../team/merging/state';
import { known } from '../../team/state';
import { WorktreeSync } from './worktree-sync';
import type { RepositoryContext, Workplace } from './repository-context';
import { claimSlot } from './slots';

export class Worktrees {
  private readonly queues = new Map<string, PQueue>();
  /** Those that this window has made or repaired. */
  private readonly syncs = new Map<string, WorktreeSync>();
  /** Git fails on a worktree that another git is just adding. */
  private readonly additions = new PQueue({ concurrency: 1 });

  constructor(private readonly context: RepositoryContext) {}

  /** The worktree is made if it is not there. That takes a base. */
  use<T>(holder: string, step: (sync: WorktreeSync) => Promise<T>): Promise<T> {
    const queue = this.queues.get(holder) ?? new PQueue({ concurrency: 1 });
    this.queues.set(holder, queue);
    return queue.add(async () => {
      const sync = await this.open(holder);
      await sync.preparer.endSetup();
      await sync.finishMoving();
      await mkdir(sync.workplace.root, { recursive: true });
      return step(sync).finally(() => this.restoreInstalls(sync.worktree));
    });
  }

  async useIfThere(holder: string, step: (sync: WorktreeSync) => Promise<void>): Promise<void> {
    if (existsSync(this.context.state.worktrees.get(holder)?.folder ?? '')) await this.use(holder, step);
  }

  async workplaceOf(worktree: Worktree): Promise<Workplace> {
    const { worktreeEnvironment } = await import('./worktree-environment.lazy');
    const repository = await this.context.repository();
    return { root: resolve(worktree.folder, repository.prefix), env: await worktreeEnvironment(repository, worktree) };
  }

  /** Resolves when no step is under way. */
  async onIdle(): Promise<void> {
    await Promise.all([...this.queues.values()].map((queue) => queue.onIdle()));
  }

  private async restoreInstalls({ folder }: Worktree): Promise<void> {
    const { restoreEditableInstalls } = await import('./worktree-environment.lazy');
    await restoreEditableInstalls((await this.context.repository()).git.folder, folder);
  }

  private async open(holder: string): Promise<WorktreeSync> {
    const { context } = this;
    const stored = context.state.worktrees.get(holder);
    const ready = this.syncs.get(holder);
    if (stored && ready?.worktree === stored && existsSync(join(stored.folder, '.git'))) return ready;

    const { git } = await context.repository();
    const worktree = await this.additions.add(async () => {
      if (!stored || !existsSync(stored.folder)) return this.add(git, holder);
      await repairWorktree(git, stored.folder);
      return stored;
    });
    const sync = new WorktreeSync(context, worktree, new Git(worktree.folder), await this.workplaceOf(worktree));
    this.syncs.set(holder, sync);
    return sync;
  }

  private async add(git: Git, holder: string): Promise<Worktree> {
    const { context } = this;
    const { state } = context;
    // Half a checkout must never pass for the worktree that is on record.
    if (state.worktrees.has(holder))
      await context.commit((change) => change.emit({ type: 'worktree-removed', holder }));
    context.signal.throwIfAborted();
    const slot = await claimSlot(context.settings.worktreeFolder, git.folder, `${state.id} ${holder}`);
    const from = known(state.result, 'a base').tip;
    await addWorktree(git, slot.folder, from);
    await context.commit((change) => change.emit({ type: 'worktree-added', holder, ...slot, from }));
    return known(state.worktrees.get(holder), 'a worktree');
  }
}
