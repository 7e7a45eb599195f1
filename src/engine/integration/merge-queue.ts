// The merge queue. It keeps nothing of its own: a round that is cut short has changed nothing, and is simply made again.
import { markedIn } from '../../git/commits';
import type { Git } from '../../git/git';
import { keep } from '../../git/refs';
import type { Merge, Patch, Verdict } from '../../team/merging/events';
import { unmarkedConflicts } from '../../team/merging/notices';
import { isFailure, isReadyForFinalCheck } from '../../team/merging/state';
import { ACCEPTED, endFinalCheck, noteMerges, passTasks, returnTask } from '../../team/merging/verdicts';
import { nameKey } from '../../team/names';
import { isActive, type Task } from '../../team/state';
import type { Checker } from './checker';
import type { Hooks } from './hooks';
import type { CommandChoice } from './project-commands';
import { countFiles, mergeWork, type ResultKeeper } from './result';
import type { RepositoryContext } from './repository-context';

/** Tasks as they would be merged, one on top of the other. Without worktrees there are no commits. */
interface Stack {
  tasks: Task[];
  merges: Merge[];
  onto?: string;
  top?: string;
}

const unchecked = (why: string, output?: string): Verdict => ({
  outcome: 'unchecked',
  summary: `Unchecked: ${why}`,
  output,
});
const NO_CHECK = unchecked('muster.check names no command.');

async function tryMerging(
  git: Git,
  task: Task,
  work: Patch,
  onto: string,
): Promise<{ merge?: Merge; problem?: Verdict }> {
  const { merge, conflicts, tree } = await mergeWork(git, task, work, onto);
  const marked = await markedIn(git, { from: onto, to: tree });
  if (conflicts.length > 0) {
    const unmarked = conflicts.filter((path) => !marked.includes(path));
    const summary = `It conflicts with work that was merged meanwhile, in: ${conflicts.join(', ')}`;
    const output = unmarked.length > 0 ? unmarkedConflicts(unmarked, work.to) : undefined;
    return { problem: { outcome: 'conflict', summary, output } };
  }
  if (marked.length === 0) return { merge };
  return { problem: { outcome: 'conflict', summary: `Conflict markers are left in: ${marked.join(', ')}` } };
}

export class MergeQueue {
  /** How many tasks to check together. It is halved until a failure is pinned on one. */
  private batchSize = Infinity;

  constructor(
    private readonly context: RepositoryContext,
    private readonly result: ResultKeeper,
    private readonly commands: CommandChoice,
    private readonly checker: Checker,
    private readonly hooks: Hooks,
  ) {}

  get hasWork(): boolean {
    const { state } = this.context;
    return isActive(state) && (state.verifying.size > 0 || isReadyForFinalCheck(state));
  }

  async takeRound(): Promise<void> {
    const [first] = this.context.state.verifying;
    await (first ? this.verify(first) : this.checkTheWhole());
  }

  private async verify(first: Task): Promise<void> {
    const { context } = this;
    const { check } = first.work ? await this.commands.decide() : (context.settings.projectCommands ?? { check: '' });
    const isToCheck = (task: Task): boolean => this.changesFiles(task) && !exemption(task, check);
    const stack = await this.stack(isToCheck(first) && first.work ? this.batch(isToCheck) : [first]);
    if (stack.tasks.length === 0) return;

    const verdict = isToCheck(first)
      ? await this.judge(check, stack)
      : this.changesFiles(first)
        ? exemption(first, check)
        : undefined;
    const isAlone = stack.tasks.length === 1;
    this.batchSize = isFailure(verdict) && !isAlone ? Math.ceil(stack.tasks.length / 2) : Infinity;
    if (verdict && isFailure(verdict)) {
      if (isAlone) await this.sendBack(first, verdict);
      return;
    }
    let merged = stack.onto;
    for (const task of stack.tasks) {
      merged = stack.merges.find((merge) => merge.task === task.id)?.to ?? merged;
      if (task.isAccepted || !this.hooks.guardsCompletion) continue;
      const objection = await this.checker.within(merged, (place) => this.hooks.taskCompleted(task, place));
      if (objection) return this.sendBack(task, objection);
    }
    await this.pass(stack, verdict);
  }

  private changesFiles({ work, owner }: Task): boolean {
    const { isolation, members } = this.context.state;
    return isolation === 'worktree' ? work !== undefined : !members.get(nameKey(owner ?? ''))?.profile.readOnly;
  }

  /** From the front of the queue, since a member's later work may build on its earlier. */
  private batch(fits: (task: Task) => boolean): Task[] {
    const waiting = [...this.context.state.verifying].slice(0, this.batchSize);
    const end = waiting.findIndex((task) => !fits(task));
    return end < 0 ? waiting : waiting.slice(0, end);
  }

  /** Only the first is sent back for a conflict. Another may conflict with work that then fails, so it waits. */
  private async stack(batch: Task[]): Promise<Stack> {
    const tip = this.context.state.result?.tip;
    if (tip === undefined) return { tasks: batch, merges: [] };
    const { git } = await this.context.repository();
    const stack = { tasks: new Array<Task>(), merges: new Array<Merge>(), onto: tip, top: tip };
    for (const task of batch) {
      const { merge, problem } = task.work ? await tryMerging(git, task, task.work, stack.top) : {};
      if (problem && stack.tasks.length === 0) await this.sendBack(task, problem);
      if (problem) break;
      stack.tasks.push(task);
      if (merge) stack.merges.push(merge);
      stack.top = merge?.to ?? stack.top;
    }
    return stack;
  }

  private async judge(check: string, { tasks, onto, top }: Stack): Promise<Verdict> {
    const verdict = await this.checker.judge(check, top, { again: tasks.some(({ returns }) => returns > 0) });
    if (!isFailure(verdict) || onto === undefined) return verdict;
    const before = await this.checker.judge(check, onto);
    return isFailure(before) ? unchecked(`the check fails without this change too: ${check}`, verdict.output) : verdict;
  }

  private sendBack(task: Task, verdict: Verdict): Promise<void> {
    return this.context.commit((change) => returnTask(change, task, verdict));
  }

  /** If the result has moved during the check, the tasks stay in the queue. */
  private pass({ tasks, merges, onto, top }: Stack, verdict: Verdict | undefined): Promise<void> {
    const { context } = this;
    return this.result.exclusively(async () => {
      const { result, id } = context.state;
      if (result?.tip !== onto) return;
      let files = 0;
      if (result && top !== undefined) {
        const { git } = await context.repository();
        [files] = await Promise.all([countFiles(git, { from: result.base, to: top }), keep(git, id, top)]);
      }
      await context.commit((change) => {
        noteMerges(change, merges, files);
        passTasks(change, tasks, verdict);
      });
    });
  }

  private async checkTheWhole(): Promise<void> {
    const { context } = this;
    const { state } = context;
    const command = context.settings.finalCheck || (await this.commands.decide()).check;
    const tip = state.result?.tip;
    const verdict = command ? await this.checker.judge(command, tip, { again: true }) : NO_CHECK;
    await context.commit((change) => {
      if (state.finalCheck.isDue && state.result?.tip === tip) endFinalCheck(change, verdict);
    });
  }
}

/** Why a task's work merges without the check, if it does. */
function exemption(task: Task, check: string): Verdict | undefined {
  if (task.isAccepted) return ACCEPTED;
  if (task.check === false) return unchecked('the task is exempt from the check.');
  return check ? undefined : NO_CHECK;
}
