// What a team's attempts need beyond the rules: git, the budget's settings and a clock.
import { dropAttempt } from '../../../team/attempts/choice';
import { isComparisonDue, silentAttempts, stragglers } from '../../../team/attempts/state';
import { isRunningLow } from '../../../team/budget';
import { keepWork } from '../../../team/merging/hand-in';
import { uncollected } from '../../../team/merging/state';
import { isActive, type Attempt } from '../../../team/model/state';
import { within } from '../../bounded-waits';
import type { RepositoryContext } from '../repository-context';
import type { Worktrees } from '../worktrees';

const STALL_MINUTES = 20;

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
    await this.drop(() => this.overBudget(), 'It was stopped because the budget ran low, and another had passed.');
  }

  get hasStragglers(): boolean {
    const { state } = this.context;
    return isActive(state) && stragglers(state).length > 0;
  }

  /** Ends when a straggler takes a step, or drops them all if none does. A pause starts the wait afresh. */
  async awaitStragglers(): Promise<void> {
    const { team, state, ports, signal } = this.context;
    const progress = (): string =>
      stragglers(state)
        .map(({ member }) => `${member.name}@${member.transcript.length}`)
        .join();
    const before = progress();
    const hasMoved = (): boolean => !isActive(state) || progress() !== before;
    if (await within(ports, team, hasMoved, { timeoutMs: STALL_MINUTES * 60_000, signal })) return;
    const reason = `It took no step for ${STALL_MINUTES} minutes, and another had passed.`;
    await this.drop(() => (hasMoved() ? [] : stragglers(state)), reason);
  }

  private get canCompare(): boolean {
    const { state } = this.context;
    return isComparisonDue(state) && uncollected(state).length === 0;
  }

  /** What is left of the budget goes to the judge and the review, so that there is a result. */
  private overBudget(): Attempt[] {
    const { state, settings } = this.context;
    return isRunningLow(state, settings.budget) ? stragglers(state) : [];
  }

  private drop(attempts: () => Attempt[], reason: string): Promise<void> {
    return this.context.commit((change) => {
      for (const attempt of attempts()) dropAttempt(change, attempt, reason);
    });
  }

  /** It may have done the work all the same, which the check and the judge can tell. */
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
