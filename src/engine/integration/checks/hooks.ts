// `muster.hooks`: the user's own commands, which get each event as JSON on standard input.
import PQueue from 'p-queue';
import { notify } from '../../../team/mail/mailbox';
import type { Verdict } from '../../../team/merging/events';
import { hookFailed } from '../../../team/merging/notices';
import type { TeamEvent } from '../../../team/model/events';
import { USER } from '../../../team/model/names';
import { isHosted, leadOf, memberOf, taskOf, type Task } from '../../../team/model/state';
import { taskView, teamView } from '../../../team/model/views';
import type { Activities } from '../../activities';
import type { HookName } from '../../ports/settings';
import type { Workplace } from '../../ports/team-for-members';
import type { RepositoryContext } from '../repository-context';
import { waitingItems, type WaitingItem } from './waiting-items';

export class Hooks {
  /** Hooks that only report an event. They run in the order of their events. */
  private readonly listeners = new PQueue({ concurrency: 1 });
  /** `needsUser` has its own queue, because it must report a pause, and a pause blocks the other hooks. */
  private readonly notices = new PQueue({ concurrency: 1 });
  /**
   * The revision at which each task passed its hook, so that a repeated round of the queue does not run the hook again.
   */
  private readonly passed = new WeakMap<Task, number>();

  constructor(
    private readonly context: RepositoryContext,
    private readonly activities: Pick<Activities, 'viewOf' | 'dialogs' | 'onProgress'>,
  ) {}

  get guardsCompletion(): boolean {
    return Boolean(this.context.settings.hooks.taskCompleted);
  }

  /** Gives the verdict if the hook fails. */
  async taskCompleted(task: Task, place: Workplace): Promise<Verdict | undefined> {
    const { context } = this;
    const { hooks, hookTimeoutMs } = context.settings;
    if (!hooks.taskCompleted || this.passed.get(task) === task.revision) return undefined;
    const input = this.inputFor('taskCompleted', { task: taskView(context.state, task) });
    const { succeeded, report } = await context.run(hooks.taskCompleted, place, hookTimeoutMs, { input });
    if (!succeeded)
      return { outcome: 'failed', summary: `The taskCompleted hook failed: ${hooks.taskCompleted}`, output: report };
    this.passed.set(task, task.revision);
    return undefined;
  }

  hear(event: TeamEvent): void {
    const { state } = this.context;
    if (event.type === 'task-created') {
      this.tell('taskCreated', () => ({ task: taskView(state, taskOf(state, event.id)) }));
    } else if (event.type === 'turn-ended') {
      const member = memberOf(state, event.member);
      const isIdle = member.life === 'live' && member.profile.parent === undefined && !state.working.has(member);
      if (isIdle) this.tell('memberIdle', () => ({ member: this.activities.viewOf(member) }));
    } else if (event.type === 'goal-finished' && !event.isGivenUp) {
      this.tell('teamFinished', () => ({
        goal: state.goals.at(-1)?.text,
        report: event.report,
        verdict: state.finalCheck.verdict,
      }));
    } else if (event.type === 'team-archived' && !isHosted(leadOf(state))) {
      // An outside lead has no goals. It says that it has finished by shutting the team down.
      this.tell('teamFinished', () => ({ verdict: state.finalCheck.verdict }));
    }
  }

  /** Runs `needsUser` for each item that starts waiting from now on. The previous owner reported the earlier ones. */
  watchForWaiting(): void {
    const { team, state, ports } = this.context;
    const itemsNow = (): WaitingItem[] => waitingItems(state, this.activities.dialogs(), ports.runner);
    let known = itemsNow().map(({ id }) => id);
    const look = (): void => {
      const items = itemsNow();
      for (const waiting of items) if (!known.includes(waiting.id)) this.tell('needsUser', () => ({ waiting }));
      known = items.map(({ id }) => id);
    };
    team.onCommit(look);
    this.activities.onProgress(({ text }) => text === undefined && look());
  }

  /** Resolves when every pending hook has run, except those that a pause is blocking. */
  async finished(): Promise<void> {
    const { team, state } = this.context;
    // An empty commit waits for earlier ones, whose events may not have reached `hear` yet.
    await this.context.commit(() => undefined).catch(() => undefined);
    const done = new AbortController();
    const paused = team.until(() => state.pause !== undefined, done.signal).catch(() => undefined);
    await Promise.race([this.listeners.onIdle(), paused]).finally(() => done.abort());
    await this.notices.onIdle();
  }

  private inputFor(event: HookName, details: object): string {
    return `${JSON.stringify({ event, team: teamView(this.context.state), ...details })}\n`;
  }

  private tell(event: HookName, details: () => object): void {
    const { context } = this;
    const { team } = context;
    const { hooks, hookTimeoutMs } = context.settings;
    const command = hooks[event];
    if (!command) return;
    const input = this.inputFor(event, details());
    const run = async (): Promise<void> => {
      const { succeeded, report } = await context.run(command, context.usersFolder, hookTimeoutMs, {
        input,
        signal: team.closed,
        evenIfPaused: event === 'needsUser',
      });
      if (succeeded) return;
      context.ports.log.warn(hookFailed(event, command, report));
      if (!team.whyReadOnly)
        await context.commit((change) => notify(change, USER, 'quiet', hookFailed(event, command, report)));
    };
    (event === 'needsUser' ? this.notices : this.listeners).add(run).catch(team.logError);
  }
}
