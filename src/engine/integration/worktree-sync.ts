// Bringing one worktree's files to where they should be: at the team's result, with the work of the task in hand.
import { carry, commit } from '../../git/commits';
import { finishWrite, stageWrite, type WriteResult } from '../../git/file-writes';
import type { Git } from '../../git/git';
import { keep } from '../../git/refs';
import type { WorktreeFiles } from '../../git/worktree';
import type { Scan } from '../../git/worktree-scan';
import type { Change } from '../../team/change';
import { notify } from '../../team/mailbox';
import type { Move, Patch } from '../../team/merging/events';
import { reportLoss } from '../../team/merging/hand-in';
import { taskInHand, type Worktree } from '../../team/merging/state';
import { backOnResult } from '../../team/merging/worktree-notices';
import { USER } from '../../team/names';
import { messageOf } from '../../team/refusal';
import { known, tasksHeldBy, type Task } from '../../team/state';
import type { Activities } from './activities';
import type { RepositoryContext, Workplace } from './repository-context';
import { WorkCollector } from './work-collector';
import { WorktreeSetup } from './worktree-setup';

interface PlannedMove extends Move {
  hasConflicts: boolean;
  /** The holder has changes of its own there. */
  hasChanges: boolean;
}

export class WorktreeSync {
  readonly git: Git;
  readonly preparer: WorktreeSetup;
  readonly collector: WorkCollector;
  /** The latest tip that it has taken in, or has stayed behind for a reason. */
  private seenTip?: string;

  constructor(
    private readonly context: RepositoryContext,
    readonly worktree: Worktree,
    readonly files: WorktreeFiles,
    readonly workplace: Workplace,
    readonly activities: Activities,
  ) {
    this.git = files.git;
    this.preparer = new WorktreeSetup(context, this);
    this.collector = new WorkCollector(context, this);
  }

  /** For the queue's worktree, in which nobody works: makes it what a fresh clone of `commit` would be. */
  async resetTo(commit: string): Promise<void> {
    this.preparer.forgetCopies();
    await this.files.checkOut(commit);
  }

  /** Finishes what was cut short, and puts back the files of a worktree that has been emptied. */
  async repair(): Promise<void> {
    const { worktree } = this;
    await this.finishMoving();
    if (await this.files.isLost(worktree.from)) await this.restore();
    await this.preparer.endSetup();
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
    const work = isNew ? task.work : undefined;
    const move = work
      ? await this.planMove((await carry(this.git, work, tip, { keepBothAdditions: true })).tree, tip)
      : worktree.from !== tip && (isNew || this.seenTip !== tip) && (await this.planCatchingUp(tip, task, isNew));
    if (move) {
      await this.move({ files: move.files, onto: move.onto, task: task?.id });
    } else if (isNew) {
      await context.commit((change) =>
        change.emit({ type: 'worktree-moved', holder, from: worktree.from, task: task.id }),
      );
    }
    this.seenTip = tip;
  }

  /** The files as they differ from the worktree's commit by the holder's own changes alone. */
  async scanWork(): Promise<Scan> {
    const { from, task, holder } = this.worktree;
    if ((await this.files.history.footing(from)) !== from) {
      const { files } = await this.planMove(from, from);
      await this.move({ files, onto: from, task }, (change) => notify(change, holder, 'quiet', backOnResult));
    }
    return this.scan();
  }

  scan({ tracked = this.worktree.from, excluded = this.worktree.excluded, keepMissing = false } = {}): Promise<Scan> {
    return this.files.scan({ tracked, excluded, keepMissing });
  }

  /** For a write that is simply made again if it is cut short, and so needs no record. */
  async write(patch: Patch): Promise<void> {
    await this.stage(patch);
    checkFinished(this.worktree, await finishWrite(this.files.folder, this.files.writeFolder));
  }

  /** Saves a tree that the journal is about to name from garbage collection. */
  async keepTree(tree: string): Promise<void> {
    const { context, git, worktree } = this;
    await keep(git, context.state.id, await commit(git, tree, worktree.from, `Files of ${worktree.holder}`));
  }

  /** The move is stored once its files are staged and before any is replaced, so half a move never passes for work. */
  private async move(move: Move, announce?: (change: Change) => void): Promise<void> {
    const { context, git, worktree } = this;
    const { files, onto } = move;
    await Promise.all([keep(git, context.state.id, onto), this.stage(files)]);
    if (files.to !== (await this.files.treeOf(onto))) await this.keepTree(files.to);
    await context.commit((change) => {
      announce?.(change);
      change.emit({ type: 'worktree-moving', holder: worktree.holder, move });
    });
    await this.finishMoving();
  }

  private async finishMoving(): Promise<void> {
    const { context, worktree, files } = this;
    if (!worktree.moving) return;
    const { holder, from, task, moving } = worktree;
    let result = await finishWrite(files.folder, files.writeFolder);
    if (!result) {
      // Format 1 staged nothing, and may have left any file cut.
      await this.stage({ from: (await this.scan()).tree, to: moving.files.to });
      result = await finishWrite(files.folder, files.writeFolder);
    }
    const isMoved = result?.outcome === 'finished';
    if (isMoved) await files.pointAt(moving.onto, moving.files.to);
    const place = isMoved ? { from: moving.onto, task: moving.task } : { from, task };
    await context.commit((change) => change.emit({ type: 'worktree-moved', holder, ...place }));
    checkFinished(worktree, result);
  }

  private async stage(patch: Patch): Promise<void> {
    await stageWrite(this.git, { ...patch, folder: this.files.writeFolder, displace: true });
  }

  /** What is left stays. The move names no task, so that the next update brings in the task's earlier work again. */
  private async restore(): Promise<void> {
    const { worktree } = this;
    const { holder, from, excluded } = worktree;
    const [left, whole] = [await this.scan(), await this.scan({ keepMissing: true })];
    this.preparer.forgetCopies();
    await this.move({ files: { from: left.tree, to: whole.tree }, onto: from }, (change) => {
      reportLoss(change, worktree);
      change.emit({ type: 'worktree-prepared', holder, excluded });
    });
  }

  /**
   * A task that is half done keeps its footing. So do changes that conflict with the result, which the queue will send
   * back. The holder's work that is still in the queue stays in its files, since it may be building on that.
   */
  private async planCatchingUp(tip: string, task: Task | undefined, isNew: boolean): Promise<PlannedMove | false> {
    const { git, context, worktree } = this;
    const queued = tasksHeldBy(context.state, worktree.holder).flatMap(
      ({ status, work }) => (status === 'verifying' && work) || [],
    );
    if (queued.length > 0 && !isNew) return false;
    let onto = tip;
    for (const work of queued) {
      const { tree, conflicts } = await carry(git, work, onto);
      if (conflicts.length > 0) return false;
      onto = await commit(git, tree, onto, `Work of ${worktree.holder} that is in the queue`);
    }
    const move = await this.planMove(onto, onto);
    const isHalfDone =
      task !== undefined && !isNew && (move.hasChanges || (await this.files.hasOwnHistory(worktree.from)));
    return !isHalfDone && (!move.hasConflicts || worktree.holder === USER) && move;
  }

  /** `content` takes the place of the worktree's footing, under whatever has been changed there. */
  private async planMove(content: string, onto: string): Promise<PlannedMove> {
    const { git, worktree } = this;
    const footing = await this.files.history.footing(worktree.from);
    const { tree: from } = await this.scan({ tracked: footing });
    const { tree: to, conflicts } = await carry(git, { from: footing, to: content }, from);
    const hasChanges = from !== (await this.files.treeOf(footing));
    return { files: { from, to }, onto, hasConflicts: conflicts.length > 0, hasChanges };
  }
}

function checkFinished({ folder }: Worktree, result: WriteResult | undefined): void {
  if (result?.outcome !== 'rolled-back') return;
  const cause = result.edited.length > 0 ? `${result.edited.join(', ')} changed meanwhile` : messageOf(result.cause);
  throw new Error(`The worktree ${folder} could not be brought up to date, and is as it was: ${cause}.`);
}
