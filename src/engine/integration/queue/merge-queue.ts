// The merge queue. It stores nothing of its own: an interrupted round has changed nothing, and is simply repeated.
import { keep } from '../../../git/refs';
import { isRival } from '../../../team/attempts/state';
import { mayWrite } from '../../../team/members/write-access';
import type { CheckProblem, Patch, Verdict } from '../../../team/merging/events';
import { flagsOnTheWhole, withCircumstances, withFlags } from '../../../team/merging/remarks';
import { isFailure, isReadyForFinalCheck } from '../../../team/merging/state';
import { ACCEPTED, endFinalCheck, noteMerges, passTask, returnTask } from '../../../team/merging/verdicts';
import { nameKey } from '../../../team/model/names';
import { isActive, type Task, type Trial } from '../../../team/model/state';
import { mayBeReviewed, startReview, type PreparedReview } from '../../../team/review/rounds';
import { isCurrent, latestReview } from '../../../team/review/standing';
import type { CheckRuns } from '../checks/check-runs';
import { Checker, unchecked, type Judgement } from '../checks/checker';
import type { Hooks } from '../checks/hooks';
import { NO_COMMANDS, type CommandChoice } from '../checks/project-commands';
import type { RepositoryContext } from '../repository-context';
import { countFiles, type ResultKeeper } from '../result/result-keeper';
import { nextTasks, queueSignature } from './queue-order';
import { stackTasks, type Stack } from './task-stack';

export class MergeQueue {
  private readonly checker: Checker;
  /** How many tasks to check together. It is halved until a failure or a flag can be traced to one task. */
  private batchSize = Infinity;
  /** The queue's state when it last could not proceed, because files were reserved or the user had to answer. */
  private stuckAt?: { signature: string; trial: Trial };

  constructor(
    private readonly context: RepositoryContext,
    private readonly result: ResultKeeper,
    private readonly commands: CommandChoice,
    private readonly runs: CheckRuns,
    private readonly hooks: Hooks,
  ) {
    this.checker = new Checker(context, runs);
  }

  get hasWork(): boolean {
    const { state } = this.context;
    if (!isActive(state)) return false;
    if (state.verifying.size === 0) return isReadyForFinalCheck(state);
    return this.stuckAt?.trial !== state.trial || this.stuckAt.signature !== queueSignature(state);
  }

  async takeRound(): Promise<void> {
    const { context } = this;
    const { state } = context;
    const standing = { signature: queueSignature(state), trial: state.trial };
    this.stuckAt = undefined;
    if (state.verifying.size === 0) return this.checkTheWhole();
    const [first, ...rest] = await nextTasks(state, () => context.repository());
    if (!first) {
      this.stuckAt = standing;
      return;
    }
    const commands = first.work ? await this.commands.decide() : (context.settings.projectCommands ?? NO_COMMANDS);
    // Commands that the user has only now agreed to are tried first.
    if (state.trial !== standing.trial) return;
    const problem = await this.verify(first, rest, commands.check);
    if (!problem) return;
    await context.commit((change) => {
      if (state.trial !== standing.trial) return;
      change.emit({ type: 'trial-ended', commands, problem });
      this.stuckAt = { ...standing, trial: state.trial };
    });
  }

  /** Checks and merges the next tasks. Returns the problem that prevents a verdict, if there is one. */
  private async verify(first: Task, rest: Task[], check: string): Promise<CheckProblem | undefined> {
    const isToCheck = (task: Task): boolean => this.changesFiles(task) && !this.exemption(task, check);
    const isToBatch = (task: Task): boolean => isToCheck(task) && !isRival(this.context.state, task);
    const stack = await this.stack(isToBatch(first) && first.work ? this.batch([first, ...rest], isToBatch) : [first]);
    if ('conflict' in stack) return this.sendBack(first, stack.conflict);

    const { verdict, doubt }: Partial<Judgement> = isToCheck(first)
      ? await this.checker.judge(check, stack.patch)
      : { verdict: this.changesFiles(first) ? this.exemption(first, check) : undefined };
    const { length } = stack.layers;
    const isToSplit = length > 1 && !doubt && (isFailure(verdict) || verdict?.flags !== undefined);
    this.batchSize = isToSplit ? Math.ceil(length / 2) : Infinity;
    if (doubt || isToSplit) return doubt;
    if (verdict && isFailure(verdict)) return this.sendBack(first, verdict);

    let merged = stack.patch?.from;
    for (const { task, merge } of stack.layers) {
      merged = merge?.to ?? merged;
      if (task.isAccepted || !this.hooks.guardsCompletion) continue;
      const objection = await this.runs.within(merged, (place) => this.hooks.taskCompleted(task, place));
      if (objection) return this.sendBack(task, objection);
    }
    await this.pass(stack, verdict, check);
    return undefined;
  }

  private changesFiles({ work, owner }: Task): boolean {
    const { isolation, members } = this.context.state;
    if (isolation === 'worktree') return work !== undefined;
    const member = members.get(nameKey(owner ?? ''));
    return !member || mayWrite(member.profile);
  }

  /** Why a task's work merges without the check, if it does. */
  private exemption(task: Task, check: string): Verdict | undefined {
    if (task.isAccepted) return ACCEPTED;
    return task.check === false ? unchecked('the task is exempt from the check.') : this.checker.reasonToSkip(check);
  }

  /** Takes an unbroken run from the front of the queue, since a member's later work may build on its earlier work. */
  private batch(queue: Task[], fits: (task: Task) => boolean): Task[] {
    const waiting = queue.slice(0, this.batchSize);
    const end = waiting.findIndex((task) => !fits(task));
    return end < 0 ? waiting : waiting.slice(0, end);
  }

  private async stack(tasks: Task[]): ReturnType<typeof stackTasks> {
    const { context } = this;
    const tip = context.state.result?.tip;
    if (tip === undefined) return { layers: tasks.map((task) => ({ task })) };
    return stackTasks((await context.repository()).git, tasks, tip);
  }

  private async sendBack(task: Task, verdict: Verdict): Promise<undefined> {
    await this.context.commit((change) => returnTask(change, task, verdict));
    return undefined;
  }

  /** If the result has moved during the check, the tasks stay in the queue. */
  private async pass({ layers, patch }: Stack, verdict: Verdict | undefined, check: string): Promise<void> {
    const { context } = this;
    const verdicts = new Map<Task, Verdict | undefined>();
    const reviews: PreparedReview[] = [];
    for (const [index, { task, merge, joined = [] }] of layers.entries()) {
      const later = layers.slice(index + 1).map((layer) => layer.task.id);
      const flags = await this.checker.flagsOn(check, merge);
      verdicts.set(task, verdict && withFlags(withCircumstances(verdict, later, joined), flags));
      // An attempt keeps its verdict and its work, and comes here again if it is chosen.
      if (isRival(context.state, task)) return context.commit((change) => passTask(change, task, verdicts.get(task)));
      if (merge && this.reviews('task')) reviews.push(await this.prepareReview(merge, verdicts.get(task)));
    }
    await this.result.exclusively(async () => {
      const { result, id } = context.state;
      if (result?.tip !== patch?.from) return;
      let files = 0;
      if (result && patch) {
        const { git } = await context.repository();
        [files] = await Promise.all([countFiles(git, { from: result.base, to: patch.to }), keep(git, id, patch.to)]);
      }
      await context.commit((change) => {
        noteMerges(
          change,
          layers.flatMap(({ merge }) => merge ?? []),
          files,
        );
        for (const [task, its] of verdicts) passTask(change, task, its);
        for (const review of reviews) startReview(change, review);
      });
    });
  }

  private async checkTheWhole(): Promise<void> {
    const { context, checker } = this;
    const { state } = context;
    const command = context.settings.finalCheck || (await this.commands.decide()).check;
    const patch = state.result && { from: state.result.base, to: state.result.tip };
    const verdict = checker.reasonToSkip(command) ?? (await checker.judge(command, patch)).verdict;
    const flags = [...(verdict.flags ?? []), ...(await checker.flagsOn(command, patch))];
    const whole = withFlags({ ...verdict, flags: undefined }, flagsOnTheWhole(state, flags));
    const review = patch && !isFailure(whole) && this.isWholeToReview && (await this.prepareReview(patch, whole));
    await context.commit((change) => {
      if (!state.finalCheck.isDue || state.result?.tip !== patch?.to) return;
      endFinalCheck(change, whole);
      if (review) startReview(change, review);
    });
  }

  private reviews(scope: 'goal' | 'task'): boolean {
    return this.context.settings.review === scope && mayBeReviewed(this.context.state);
  }

  /** When the same change is checked again on the user's newer files, it needs no second review. */
  private get isWholeToReview(): boolean {
    const { state } = this.context;
    const last = latestReview(state);
    return this.reviews('goal') && Boolean(state.result?.files) && !(last?.verdict && isCurrent(state, last));
  }

  private async prepareReview(work: Patch, check: Verdict | undefined): Promise<PreparedReview> {
    return (await import('../review/reviews.lazy')).prepareReview(this.context, work, check);
  }
}
