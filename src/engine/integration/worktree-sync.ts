// One worktree's files: taking work out of them, and bringing the team's result in.
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { carry, commit, treeOf } from '../../git/commits';
import type { Git } from '../../git/git';
import { keep } from '../../git/refs';
import { snapshot, type Scope } from '../../git/snapshot';
import { pointAt } from '../../git/worktree';
import { withPlan } from '../../git/writing';
import { notify } from '../../team/mailbox';
import type { Move } from '../../team/merging/events';
import { collectWork, type Findings } from '../../team/merging/hand-in';
import { cannotBeMerged, leftBehind } from '../../team/merging/worktree-notices';
import { awaitsCollection, taskInHand, type Worktree } from '../../team/merging/state';
import { USER } from '../../team/names';
import { known, tasksHeldBy, type Task } from '../../team/state';
import { WorktreeSetup } from './worktree-setup';
import type { RepositoryContext, Workplace } from './repository-context';

export class WorktreeSync {
  readonly preparer: WorktreeSetup;
  /** The latest tip that it has taken in, or has stayed behind for a reason. */
  private seenTip?: string;
  /** What its holder has last been told cannot be merged. */
  private reported = '';

  constructor(
    private readonly context: RepositoryContext,
    readonly worktree: Worktree,
    readonly git: Git,
    readonly workplace: Workplace,
  ) {
    this.preparer = new WorktreeSetup(context, this);
  }

  get scope(): Scope {
    return { tracked: this.worktree.from, excluded: this.worktree.excluded };
  }

  /** Goes by the files alone, so it does not matter what the holder has staged, committed or checked out. */
  async inspect(): Promise<Findings & { leftOut: string[] }> {
    const { git, worktree } = this;
    const { from, holder } = worktree;
    const { tree, leftOut } = await snapshot(git, this.scope);
    if (tree === (await treeOf(git, from))) return { worktree, leftOut };
    const to = await commit(git, tree, from, `Unmerged work of ${holder}`);
    await keep(git, this.context.state.id, to);
    // Or a later `git reset --hard` would undo work that has been handed in.
    await pointAt(git, to);
    return { worktree, work: { from, to }, leftOut };
  }

  async collect(): Promise<void> {
    const { context, worktree } = this;
    const member = context.state.roster.find(({ name }) => name === worktree.holder);
    if (!awaitsCollection(context.state, worktree)) return;
    const turn = member?.turn;
    const findings = await this.inspect();
    await context.commit((change) => {
      if (member?.turn !== turn || !awaitsCollection(change.state, worktree)) return;
      collectWork(change, findings);
      const complaint = findings.leftOut.length > 0 ? cannotBeMerged(findings.leftOut) : '';
      if (complaint && complaint !== this.reported) {
        notify(change, worktree.holder, 'wakeup', complaint);
        notify(change, USER, 'quiet', leftBehind(worktree.folder, findings.leftOut));
      }
      this.reported = complaint;
    });
  }

  /** Brings in the team's latest result, and the earlier work of the task in hand. */
  async update(): Promise<void> {
    const { context, worktree } = this;
    const { state } = context;
    const { holder } = worktree;
    if (worktree.task !== undefined) await this.collect();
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
      // Stored before the files are written, so that a cut move is never mistaken for work.
      const { files, onto } = move;
      await context.commit((change) =>
        change.emit({ type: 'worktree-moving', holder, move: { files, onto, task: task?.id } }),
      );
      await this.finishMoving();
    } else if (isNew) {
      await context.commit((change) =>
        change.emit({ type: 'worktree-moved', holder, from: worktree.from, task: task.id }),
      );
    }
    this.seenTip = tip;
  }

  async finishMoving(): Promise<void> {
    const { git, context, worktree } = this;
    if (!worktree.moving) return;
    const { files, onto, task } = worktree.moving;
    await withPlan(git, this.scope, files, async (plan) => {
      for (const path of plan.inTheWay) await rm(join(git.folder, path));
      await plan.write();
    });
    await pointAt(git, onto);
    await context.commit((change) =>
      change.emit({ type: 'worktree-moved', holder: worktree.holder, from: onto, task }),
    );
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
    if (onto !== tip) await keep(git, context.state.id, onto);
    const move = await this.planMove(onto, onto);
    const isHalfDone = task !== undefined && !isNew && move.files.from !== (await treeOf(git, worktree.from));
    return !isHalfDone && (!move.hasConflicts || worktree.holder === USER) && move;
  }

  /** `content` takes the place of the worktree's footing, under whatever has been changed there. */
  private async planMove(content: string, onto: string): Promise<PlannedMove> {
    const { git, worktree } = this;
    const { tree: from } = await snapshot(git, this.scope);
    const { tree: to, conflicts } = await carry(git, { from: worktree.from, to: content }, from);
    return { files: { from, to }, onto, hasConflicts: conflicts.length > 0 };
  }
}

type PlannedMove = Move & { hasConflicts: boolean };
