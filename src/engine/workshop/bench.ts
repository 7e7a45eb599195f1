// One worktree's files: taking work out of them, and bringing the team's result in.
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { carry, commit, treeOf } from '../../git/commits';
import type { Git } from '../../git/git';
import { keep } from '../../git/refs';
import { snapshot, type Scope } from '../../git/snapshot';
import { pointAt } from '../../git/worktree';
import { withPlan } from '../../git/writing';
import { collectWork, type Findings } from '../../team/merging/hand-in';
import { awaitsCollection, taskInHand, type Worktree } from '../../team/merging/state';
import { known, tasksHeldBy, type Task } from '../../team/state';
import { Preparer } from './preparer';
import type { Site, Workplace } from './site';

export class Bench {
  readonly preparer: Preparer;
  /** The tip that it has stayed behind, because it held changes. */
  private passedOver?: string;

  constructor(
    private readonly site: Site,
    readonly worktree: Worktree,
    readonly git: Git,
    readonly workplace: Workplace,
  ) {
    this.preparer = new Preparer(site, this);
  }

  private get scope(): Scope {
    return { tracked: this.worktree.from, excluded: this.worktree.excluded };
  }

  /** Goes by the files alone, so it does not matter what the holder has staged, committed or checked out. */
  async inspect(): Promise<Findings & { leftOut: string[] }> {
    const { git, worktree } = this;
    const { from, holder } = worktree;
    const { tree, leftOut } = await snapshot(git, this.scope);
    if (tree === (await treeOf(git, from))) return { worktree, leftOut };
    const to = await commit(git, tree, from, `Unmerged work of ${holder}`);
    await keep(git, this.site.state.id, to);
    return { worktree, work: { from, to }, leftOut };
  }

  async collect(): Promise<void> {
    const { site, worktree } = this;
    const member = site.state.roster.find(({ name }) => name === worktree.holder);
    if (!awaitsCollection(site.state, worktree)) return;
    const turn = member?.turn;
    const findings = await this.inspect();
    await site.commit((change) => {
      if (member?.turn === turn && awaitsCollection(change.state, worktree)) collectWork(change, findings);
    });
  }

  /**
   * Brings in the team's latest result, and the earlier work of the task in hand. A worktree with changes of its own
   * keeps its footing, as does one whose work is in the queue.
   */
  async update(): Promise<void> {
    const { site, worktree } = this;
    const { state } = site;
    const { holder } = worktree;
    if (worktree.task !== undefined) await this.collect();
    const task = taskInHand(state, holder);
    const isNew = task !== undefined && task.id !== worktree.task;
    if (isNew)
      await site.team.until(() => ![...state.worktrees.values()].some((other) => other.task === task.id), site.signal);

    const { tip } = known(state.result, 'a base');
    const work = isNew ? task.work : undefined;
    if (work) return this.move((await carry(this.git, work, tip)).tree, tip, task);
    const isInQueue = tasksHeldBy(state, holder).some(({ status }) => status === 'verifying');
    if (worktree.from !== tip && !isInQueue && (isNew || this.passedOver !== tip)) {
      if (await this.isClean()) return this.move(tip, tip, task);
      this.passedOver = tip;
    }
    if (isNew)
      await site.commit((change) =>
        change.emit({ type: 'worktree-moved', holder, from: worktree.from, task: task.id }),
      );
  }

  async finishMoving(): Promise<void> {
    const { git, site, worktree } = this;
    if (!worktree.moving) return;
    const { files, onto, task } = worktree.moving;
    await withPlan(git, this.scope, files, async (plan) => {
      for (const path of plan.inTheWay) await rm(join(git.folder, path));
      await plan.write();
    });
    await pointAt(git, onto);
    await site.commit((change) => change.emit({ type: 'worktree-moved', holder: worktree.holder, from: onto, task }));
  }

  private async isClean(): Promise<boolean> {
    return (await snapshot(this.git, this.scope)).tree === (await treeOf(this.git, this.worktree.from));
  }

  /** What the files will be is stored before they are written, so that a cut move is never mistaken for work. */
  private async move(content: string, onto: string, task: Task | undefined): Promise<void> {
    const { git, site, worktree } = this;
    const { tree: from } = await snapshot(git, this.scope);
    const { tree: to } = await carry(git, { from: worktree.from, to: content }, from);
    const move = { files: { from, to }, onto, task: task?.id };
    await site.commit((change) => change.emit({ type: 'worktree-moving', holder: worktree.holder, move }));
    this.passedOver = undefined;
    await this.finishMoving();
  }
}
