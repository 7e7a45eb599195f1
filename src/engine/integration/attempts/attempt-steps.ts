// The steps of running attempts that the pure rules cannot take, because they need git, the settings or a clock.
import { dropAttempt } from '../../../team/attempts/choice';
import { isComparisonDue, silentAttempts, stragglers, waitingForCommands } from '../../../team/attempts/state';
import { isRunningLow } from '../../../team/budget';
import { finishJob } from '../../../team/members/jobs';
import { keepWork } from '../../../team/merging/hand-in';
import { uncollected } from '../../../team/merging/state';
import type { Change } from '../../../team/model/change';
import { isActive, jobsOf, type Attempt } from '../../../team/model/state';
import { within } from '../../bounded-waits';
import type { RepositoryContext } from '../repository-context';
import type { Worktrees } from '../worktrees';

const STALL_MINUTES = 20;

/**
 * An attempt that is waiting for a background command, such as a server, may have finished its work. Its commands are
 * stopped, which wakes it. Any other stalled attempt is dropped.
 */
function endStall(change: Change, attempt: Attempt): void {
  const { state } = change;
  if (waitingForCommands(state).includes(attempt)) {
    const why = `Stopped after ${STALL_MINUTES} minutes of waiting. Finish your task without it.`;
    for (const job of jobsOf(state, attempt.member.name)) finishJob(change, job, 'killed', why);
  } else {
    dropAttempt(change, attempt, `It did nothing for ${STALL_MINUTES} minutes, and another attempt had passed.`);
  }
}

export class AttemptSteps {
  constructor(
    private readonly context: RepositoryContext,
    private readonly worktrees: Worktrees,
  ) {}

  get hasStep(): boolean {
    const { state } = this.context;
    if (!state.attempts || !isActive(state)) return false;
    return silentAttempts(state).length > 0 || this.overBudget().length > 0 || this.canCompare;
  }

  async takeStep(): Promise<void> {
    const { context } = this;
    const [silent] = silentAttempts(context.state);
    if (silent) return this.handIn(silent);
    if (this.canCompare) return (await import('./comparison.lazy')).compareAttempts(context);
    await context.commit((change) => {
      for (const attempt of this.overBudget())
        dropAttempt(change, attempt, 'It was stopped because the budget ran low, and another attempt had passed.');
    });
  }

  get hasStragglers(): boolean {
    const { state } = this.context;
    return isActive(state) && this.mayStall().length > 0;
  }

  /** Waits until a watched attempt takes a step, and ends the stall if none does in time. A pause restarts the wait. */
  async awaitStragglers(): Promise<void> {
    const { team, state, ports, signal } = this.context;
    const progress = (): string =>
      this.mayStall()
        .map(({ member }) => `${member.name}@${member.transcript.length}`)
        .join();
    const before = progress();
    const hasMoved = (): boolean => !isActive(state) || progress() !== before;
    if (await within(ports, team, hasMoved, { timeoutMs: STALL_MINUTES * 60_000, signal })) return;
    await this.context.commit((change) => {
      if (!hasMoved()) for (const attempt of this.mayStall()) endStall(change, attempt);
    });
  }

  private mayStall(): Attempt[] {
    const { state } = this.context;
    return [...new Set([...stragglers(state), ...waitingForCommands(state)])];
  }

  private get canCompare(): boolean {
    const { state } = this.context;
    return isComparisonDue(state) && uncollected(state).length === 0;
  }

  /** The attempts to drop when the budget runs low, so that enough is left for the judge and the review. */
  private overBudget(): Attempt[] {
    const { state, settings } = this.context;
    return isRunningLow(state, settings.budget) ? stragglers(state) : [];
  }

  /**
   * Hands in the work of an attempt that stopped without completing its task. The work may still be good, and the check
   * and the judge will decide that.
   */
  private async handIn(attempt: Attempt): Promise<void> {
    const { context } = this;
    const { task, member } = attempt;
    const { turn } = member;
    const findings = await this.worktrees.use(member.name, async (sync) => {
      await sync.writes.ended();
      await sync.update();
      return sync.collector.takeAll();
    });
    await context.commit((change) => {
      if (member.turn !== turn || !silentAttempts(change.state).includes(attempt)) return;
      const status = findings.work ? 'verifying' : 'completed';
      change.emit({ type: 'task-changed', id: task.id, fields: { status, result: member.lastTurn?.result ?? null } });
      keepWork(change, task, findings);
    });
  }
}
