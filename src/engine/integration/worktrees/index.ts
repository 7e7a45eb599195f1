// Gives access to a team's worktrees. Each runs one step at a time, and is first repaired if a step was interrupted.
import { existsSync } from 'node:fs';
import { mkdir } from 'node:fs/promises';
import { resolve } from 'node:path';
import PQueue from 'p-queue';
import { isIgnored } from '../../../git/untracked';
import { WorktreeFiles } from '../../../git/worktrees/worktree-files';
import { mayWrite } from '../../../team/members/write-access';
import { reportLoss } from '../../../team/merging/hand-in';
import { MUSTER, nameKey, SPARE } from '../../../team/model/names';
import { known, type Worktree } from '../../../team/model/state';
import { unlessAborted } from '../../bounded-waits';
import type { Workplace } from '../../ports/team-for-members';
import type { RepositoryContext } from '../repository-context';
import { RunningWrites } from './running-writes';
import { claimSlot, passSlotOn } from './slots';
import { WorktreeSync } from './worktree-sync';

export class Worktrees {
  private readonly queues = new Map<string, PQueue>();
  /** The worktrees that this process has created or repaired. */
  private readonly syncs = new Map<string, WorktreeSync>();
  private readonly writes = new Map<string, RunningWrites>();
  /** Set while one member waits for the spare worktree, so that the next member creates its own instead. */
  private isSpareClaimed = false;

  constructor(private readonly context: RepositoryContext) {}

  /** Runs `step` in the holder's worktree, creating it if necessary. The team must already have a base. */
  use<T>(holder: string, step: (sync: WorktreeSync) => Promise<T>): Promise<T> {
    return this.queueOf(holder).add(async () => {
      const sync = await this.open(holder);
      // The queue's worktree is made afresh for each use.
      if (holder !== MUSTER) await sync.repair();
      await mkdir(sync.workplace.root, { recursive: true });
      return step(sync).finally(() => this.restoreInstalls(sync.worktree));
    });
  }

  /**
   * Starts a member's edit or command once Muster has no step running in that worktree. A later setup or collection
   * waits for it to end.
   */
  async act<T>(holder: string, signal: AbortSignal, effect: () => Promise<T>): Promise<T> {
    const start = (): { running: Promise<T> } => {
      signal.throwIfAborted();
      const running = effect();
      this.writesOf(holder).add(running);
      return { running };
    };
    return (await unlessAborted(this.queueOf(holder).add(start), signal)).running;
  }

  writesOf(holder: string): RunningWrites {
    const writes = this.writes.get(holder) ?? new RunningWrites();
    this.writes.set(holder, writes);
    return writes;
  }

  /** Whether a file would stay out of the holder's work. Its path is from the workspace folder. */
  async ignores(holder: string, path: string): Promise<boolean> {
    const sync = this.syncs.get(holder);
    if (!sync) return false;
    const { prefix } = await this.context.repository();
    return isIgnored(sync.git, prefix + path, sync.worktree.excluded);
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

  private queueOf(holder: string): PQueue {
    const queue = this.queues.get(holder) ?? new PQueue({ concurrency: 1 });
    this.queues.set(holder, queue);
    return queue;
  }

  private async open(holder: string): Promise<WorktreeSync> {
    const { context } = this;
    if (!context.state.worktrees.has(holder)) await this.takeSpare(holder);
    const stored = context.state.worktrees.get(holder);
    const isThere = stored !== undefined && existsSync(stored.folder);
    const ready = this.syncs.get(holder);
    if (isThere && ready?.worktree === stored) return ready;

    const files = isThere ? await this.reopen(stored) : await this.add(holder, stored);
    const worktree = known(context.state.worktrees.get(holder), 'a worktree');
    const sync = new WorktreeSync(context, worktree, files, await this.workplaceOf(worktree), this.writesOf(holder));
    this.syncs.set(holder, sync);
    return sync;
  }

  /** The first member that can write gets the spare, once that is ready. */
  private async takeSpare(holder: string): Promise<void> {
    const { state } = this.context;
    const member = state.members.get(nameKey(holder));
    const queue = this.queueOf(SPARE);
    const isThere = state.worktrees.has(SPARE) || queue.pending > 0;
    if (!isThere || this.isSpareClaimed || !member || !mayWrite(member.profile)) return;
    this.isSpareClaimed = true;
    await queue.add(() => this.passSpareTo(holder)).finally(() => (this.isSpareClaimed = false));
  }

  private async passSpareTo(holder: string): Promise<void> {
    const { context } = this;
    const { state } = context;
    if (!state.worktrees.has(SPARE)) return;
    // Repair first, so that the leftovers of an interrupted setup are not mistaken for the holder's work.
    const sync = await this.open(SPARE);
    await sync.repair();
    const { folder, port, from, prepared: digest, excluded } = sync.worktree;
    // Transfer the slot first. If the spare still owned it, the next spare would overwrite the holder's files.
    await passSlotOn(folder, state.id, holder);
    await context.commit((change) => {
      change.emit({ type: 'worktree-removed', holder: SPARE });
      change.emit({ type: 'worktree-added', holder, folder, port, from });
      change.emit({ type: 'worktree-prepared', holder, digest, excluded });
    });
  }

  private async reopen({ folder, from, excluded }: Worktree): Promise<WorktreeFiles> {
    const files = new WorktreeFiles(await this.context.repository(), folder);
    await files.reopen(from, excluded);
    return files;
  }

  private async add(holder: string, deleted: Worktree | undefined): Promise<WorktreeFiles> {
    const { context } = this;
    const { state } = context;
    // Forget the deleted worktree first, so that an interrupted checkout is never mistaken for it.
    if (deleted) {
      await context.commit((change) => {
        reportLoss(change, deleted);
        change.emit({ type: 'worktree-removed', holder });
      });
    }
    context.signal.throwIfAborted();
    const repository = await context.repository();
    const slot = await claimSlot(context.settings.worktreeFolder, repository.git.folder, state.id, holder);
    const from = known(state.result, 'a base').tip;
    const files = new WorktreeFiles(repository, slot.folder);
    await files.checkOut(from);
    await context.commit((change) => change.emit({ type: 'worktree-added', holder, ...slot, from }));
    return files;
  }
}
