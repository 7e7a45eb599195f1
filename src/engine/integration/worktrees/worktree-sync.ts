// Keeps one worktree up to date: it holds the team's result, plus the work of its holder's current task.
import { carry, commit } from '../../../git/commits';
import type { Git } from '../../../git/git';
import type { WorktreeFiles } from '../../../git/worktrees/worktree-files';
import type { Scan } from '../../../git/worktrees/worktree-scan';
import { notify } from '../../../team/mail/mailbox';
import { reportLoss } from '../../../team/merging/hand-in';
import { taskInHand } from '../../../team/merging/state';
import { backOnResult } from '../../../team/merging/notices';
import { USER } from '../../../team/model/names';
import { known, tasksHeldBy, type Worktree } from '../../../team/model/state';
import type { Workplace } from '../../ports/team-for-members';
import type { RepositoryContext } from '../repository-context';
import type { RunningWrites } from './running-writes';
import { WorkCollector } from './work-collector';
import { WorktreeMover, type Target } from './worktree-mover';
import { WorktreeSetup } from './worktree-setup';

export class WorktreeSync {
  readonly git: Git;
  readonly mover: WorktreeMover;
  readonly setup: WorktreeSetup;
  readonly collector: WorkCollector;
  /** The latest tip that the worktree was moved to, or was deliberately not moved to. */
  private seenTip?: string;

  constructor(
    private readonly context: RepositoryContext,
    readonly worktree: Worktree,
    readonly files: WorktreeFiles,
    readonly workplace: Workplace,
    readonly writes: RunningWrites,
  ) {
    this.git = files.git;
    this.mover = new WorktreeMover(context, worktree, files);
    this.setup = new WorktreeSetup(context, this);
    this.collector = new WorkCollector(context, this);
  }

  /** For the queue's worktree, in which nobody works: makes it what a fresh clone of `commit` would be. */
  async resetTo(commit: string): Promise<void> {
    this.setup.forgetCopies();
    await this.files.checkOut(commit);
  }

  /** Finishes what was cut short, and puts back the files of a worktree that has been emptied. */
  async repair(): Promise<void> {
    const { worktree } = this;
    await this.mover.finish();
    if (await this.files.isLost(worktree.from)) await this.restore();
    await this.setup.endSetup();
  }

  /** Brings in the team's latest result, and the earlier work of the task in hand. */
  async update(): Promise<void> {
    const { context, worktree } = this;
    const { state } = context;
    const { holder } = worktree;
    if (worktree.task !== undefined) await this.collector.collect();
    const task = taskInHand(state, holder);
    const isNew = task !== undefined && task.id !== worktree.task;
    if (isNew)
      await context.team.until(
        () => ![...state.worktrees.values()].some((other) => other.task === task.id),
        context.signal,
      );

    const { tip } = known(state.result, 'a base');
    if (isNew && task.work) {
      const { tree: content } = await carry(this.git, task.work, tip, { keepBothAdditions: true });
      await this.mover.move((await this.mover.plan({ onto: tip, content, task: task.id })).move);
    } else if (worktree.from !== tip && (isNew || this.seenTip !== tip)) {
      const onto = await this.withQueuedWork(tip, isNew);
      if (onto !== undefined) await this.catchUp({ onto, content: onto, task: task?.id });
    }
    if (isNew && worktree.task !== task.id) {
      await context.commit((change) =>
        change.emit({ type: 'worktree-moved', holder, from: worktree.from, task: task.id }),
      );
    }
    this.seenTip = tip;
  }

  /**
   * Scans the files, after making sure that they differ from the worktree's commit only by the holder's own changes.
   */
  async scanWork(): Promise<Scan> {
    const { mover } = this;
    const { from, task, holder } = this.worktree;
    if ((await this.files.history.footing(from)) !== from) {
      const { move } = await mover.plan({ onto: from, content: from, task });
      await mover.move(move, (change) => notify(change, holder, 'quiet', backOnResult));
    }
    return mover.scan();
  }

  /**
   * Restores missing files and keeps the remaining ones. The move names no task, so that the next update brings the
   * task's earlier work in again.
   */
  private async restore(): Promise<void> {
    const { mover, worktree } = this;
    const { holder, from, excluded } = worktree;
    const [left, whole] = [await mover.scan(), await mover.scan({ keepMissing: true })];
    this.setup.forgetCopies();
    await mover.move({ files: { from: left.tree, to: whole.tree }, onto: from }, (change) => {
      reportLoss(change, worktree);
      change.emit({ type: 'worktree-prepared', holder, excluded });
    });
  }

  /** The holder's work that is still in the queue stays in its files, since it may be building on that. */
  private async withQueuedWork(tip: string, isTaskNew: boolean): Promise<string | undefined> {
    const { git, context, worktree } = this;
    const queued = tasksHeldBy(context.state, worktree.holder).flatMap(
      ({ status, work }) => (status === 'verifying' && work) || [],
    );
    if (queued.length > 0 && !isTaskNew) return undefined;
    let onto = tip;
    for (const work of queued) {
      const { tree, conflicts } = await carry(git, work, onto);
      if (conflicts.length > 0) return undefined;
      onto = await commit(git, tree, onto, `Work of ${worktree.holder} that is in the queue`);
    }
    return onto;
  }

  /**
   * The worktree is not moved if its task is half done, or if its changes conflict with the result. The merge queue
   * will send such a conflict back later.
   */
  private async catchUp(target: Target): Promise<void> {
    const { mover, worktree, files } = this;
    const isUnderWay = target.task !== undefined && target.task === worktree.task;
    if (!isUnderWay && (await mover.moveIfUntouched(target))) return;
    const { move, hasChanges, hasConflicts } = await mover.plan(target);
    if (isUnderWay && (hasChanges || (await files.hasUsedGit(worktree.from)))) return;
    if (!hasConflicts || worktree.holder === USER) await mover.move(move);
  }
}
