// Connects a team to its repository: gives each member a folder, collects finished work and runs the merge queue.
import { notify } from '../../team/mail/mailbox';
import { mayWrite } from '../../team/members/write-access';
import type { Findings } from '../../team/merging/hand-in';
import { setupFailed } from '../../team/merging/notices';
import { hasLeftUsersFolder, holderOf, isFailure, taskInHand, uncollected } from '../../team/merging/state';
import { doubtSetup } from '../../team/merging/trial';
import { requestFinalCheck } from '../../team/merging/verdicts';
import { nameKey, USER } from '../../team/model/names';
import { Refusal } from '../../team/model/refusal';
import { isHosted, memberOf, type Attempt, type Member, type Task } from '../../team/model/state';
import type { Finding } from '../../team/review/events';
import type { Activities } from '../activities';
import type { JournaledState } from '../journaled-state';
import type { Purpose, Workplace, Workplaces } from '../ports/team-for-members';
import { unlessAborted } from '../bounded-waits';
import { asRefusal } from '../failures';
import { AttemptSteps } from './attempts/attempt-steps';
import { takeInstead } from './attempts/taking';
import { CheckRuns } from './checks/check-runs';
import { Hooks } from './checks/hooks';
import { CommandChoice } from './checks/project-commands';
import { TrialRunner } from './checks/trial';
import { MergeQueue } from './queue/merge-queue';
import { RepositoryContext, type IntegrationPorts } from './repository-context';
import { PartChecks } from './result/part-checks';
import { ResultKeeper } from './result/result-keeper';
import { Review } from './result/review';
import { Worktrees } from './worktrees';
import { clearWorktrees, eraseWorktrees } from './worktrees/cleanup';
import { putFilesFor } from './worktrees/judge-worktrees';
import { WorktreePreparer } from './worktrees/preparer';
import type { WorktreeSync } from './worktrees/worktree-sync';

export class Integration implements Workplaces {
  readonly review: Review;
  readonly parts: PartChecks;
  /** Resolves when `clear` is done, or the team has closed. */
  readonly cleared: Promise<void>;
  private onCleared = (): void => undefined;
  private readonly context: RepositoryContext;
  private readonly result: ResultKeeper;
  private readonly worktrees: Worktrees;
  private readonly commands: CommandChoice;
  private readonly hooks: Hooks;
  private readonly queue: MergeQueue;
  private readonly preparer: WorktreePreparer;
  private readonly loops: (() => void)[];

  constructor(
    private readonly team: JournaledState,
    private readonly activities: Activities,
    ports: IntegrationPorts,
  ) {
    const context = (this.context = new RepositoryContext(team, ports));
    this.cleared = new Promise((resolve) => (this.onCleared = resolve));
    team.closed.addEventListener('abort', this.onCleared);
    this.result = new ResultKeeper(context);
    this.worktrees = new Worktrees(context);
    this.commands = new CommandChoice(context);
    this.hooks = new Hooks(context, activities);
    this.preparer = new WorktreePreparer(context, this.worktrees, (holder) => this.enterWorktree(holder, true));

    const { result, worktrees, commands, hooks } = this;
    const runs = new CheckRuns(context, worktrees, commands);
    this.parts = new PartChecks(context, runs);
    this.review = new Review(context, result, this.parts);
    const trial = new TrialRunner(context, result, commands, runs);
    const queue = (this.queue = new MergeQueue(context, result, commands, runs, hooks));
    const attempts = new AttemptSteps(context, worktrees);
    const collect = (): Promise<unknown> =>
      Promise.all(
        uncollected(team.state).map(({ holder }) => worktrees.use(holder, (sync) => sync.collector.collect())),
      );
    this.loops = [
      context.workLoop(() => uncollected(team.state).length > 0, collect),
      context.workLoop(
        () => trial.isDue || queue.hasWork,
        () => (trial.isDue ? trial.run() : queue.takeRound()),
      ),
      context.workLoop(
        () => attempts.hasStep,
        () => attempts.takeStep(),
      ),
      context.workLoop(
        () => attempts.hasStragglers,
        () => attempts.awaitStragglers(),
      ),
    ];
  }

  /** Call this only in the process that runs the team. */
  start(): void {
    const { team, context, hooks } = this;
    hooks.watchForWaiting();
    team.onCommit((events) => {
      for (const event of events) hooks.hear(event);
      for (const event of events) this.preparer.hear(event);
      if (team.state.archived) context.end();
      for (const resume of this.loops) resume();
    });
  }

  /** Whether tasks are waiting in the merge queue and none of them can proceed for now. */
  get isQueueStuck(): boolean {
    const { verifying, trial } = this.team.state;
    return verifying.size > 0 && !trial.isDue && !this.queue.hasWork;
  }

  /** The setups, checks and hooks that are running now. */
  runningCommands(): string[] {
    return [...this.context.running].map(({ command }) => command);
  }

  hooksFinished(): Promise<void> {
    return this.hooks.finished();
  }

  /**
   * Finishes what the previous owner left half done. An interrupted worktree move is finished on that worktree's next
   * use.
   */
  recover(): void {
    const { team, context, review } = this;
    if (team.state.result?.applying) review.recover().catch(team.logError);
    if (team.state.offeredCommands && context.settings.projectCommands)
      context.commit((change) => change.emit({ type: 'recipe-answered' })).catch(team.logError);
    for (const resume of this.loops) resume();
  }

  async enter(member: Member, purpose: Purpose, signal: AbortSignal = this.context.signal): Promise<Workplace> {
    const { context } = this;
    const { state } = context;
    const step = async (): Promise<Workplace> => {
      if (member.profile.judge) return this.enterWorktree(holderOf(state, member.name), purpose === 'run', member);
      const holder = memberOf(state, holderOf(state, member.name));
      if (state.isolation === 'worktree' && context.settings.isolation === 'shared' && !state.result) {
        await context.commit((change) => change.emit({ type: 'folder-shared' }));
      }
      if (state.isolation === 'shared') return this.enterSharedFolder(purpose);
      // The subagents of an outside lead work beside it, in the user's folder.
      if (!isHosted(holder)) return context.usersFolder;
      // Attempts all start from the same snapshot, whatever the user edits meanwhile.
      if (purpose === 'read' && !hasLeftUsersFolder(state) && !state.attempts) return context.usersFolder;
      await this.result.refresh();
      return this.enterWorktree(holder.name, purpose === 'run', member);
    };
    return unlessAborted(context.persist(step, AbortSignal.any([signal, context.signal])), signal);
  }

  async placeOf(member: Member | undefined): Promise<Workplace> {
    const worktree = member && this.team.state.worktrees.get(member.name);
    return worktree ? this.worktrees.workplaceOf(worktree) : this.context.usersFolder;
  }

  ignores(member: Member, path: string): Promise<boolean> {
    return this.worktrees.ignores(holderOf(this.team.state, member.name), path);
  }

  act<T>(member: Member, signal: AbortSignal, effect: () => Promise<T>): Promise<T> {
    return this.worktrees.act(holderOf(this.team.state, member.name), signal, effect);
  }

  noteStopping(member: Member, stopped: Promise<unknown>): void {
    this.worktrees.writesOf(holderOf(this.team.state, member.name)).add(stopped);
  }

  /** A prepared worktree of the user's own, with the team's latest result. */
  openResult(): Promise<Workplace> {
    this.review.requireResult();
    return this.enterWorktree(USER, true);
  }

  /** Makes this attempt the team's change, in the place of the one that was chosen. */
  take(attempt: Attempt): Promise<void> {
    return this.result.exclusively(() => takeInstead(this.context, this.review, attempt));
  }

  async inspect(task: Task): Promise<{ findings?: Findings; needsVerifying: boolean }> {
    const { state, settings } = this.context;
    const owner = state.members.get(nameKey(task.owner ?? ''));
    const inHand = owner && isHosted(owner) ? taskInHand(state, owner.name) : undefined;
    if (task.work && inHand && inHand !== task) {
      throw new Refusal(
        'BLOCKED',
        `${task.id} has earlier work that cannot be brought into the worktree while ${inHand.id} is in progress. Complete or release ${inHand.id} first.`,
      );
    }
    const findings =
      owner && (state.worktrees.has(owner.name) || (task.work && isHosted(owner)))
        ? await this.findingsOf(owner, task)
        : undefined;
    const hasWork = (findings ?? task).work !== undefined;
    const isChecked =
      state.isolation === 'shared' && Boolean(settings.projectCommands?.check) && (!owner || mayWrite(owner.profile));
    return { findings, needsVerifying: hasWork || isChecked || isFailure(task.verdict) || this.hooks.guardsCompletion };
  }

  async placeFindings(commit: string, findings: Finding[]): Promise<Finding[]> {
    return (await import('./review/reviews.lazy')).placeFindings(this.context, this.review, commit, findings);
  }

  /** For a team that has been shut down: removes its worktrees once its members have `stopped`. */
  clear(stopped: Promise<unknown>): void {
    const { context, team, worktrees } = this;
    context.end();
    const clearing = team.state.result ? stopped.then(() => clearWorktrees(context, worktrees)) : Promise.resolve();
    void clearing.catch(team.logError).then(this.onCleared);
  }

  /** For a team that has been closed in order to delete it. */
  async eraseWorktrees(): Promise<void> {
    await this.worktrees.onIdle();
    await eraseWorktrees(this.context);
  }

  private findingsOf({ name }: Member, task: Task): Promise<Findings | undefined> {
    const handIn = async (sync: WorktreeSync): Promise<Findings | undefined> => {
      if (sync.worktree.task !== task.id) await sync.update();
      return sync.collector.handIn(task);
    };
    return this.worktrees.use(name, handIn).catch((error: unknown) => {
      throw asRefusal(error, this.context.ports.log, 'BLOCKED', (cause) => `The work could not be committed: ${cause}`);
    });
  }

  /** Changes in the shared folder are not tracked, so any possible write requests the final check. */
  private async enterSharedFolder(purpose: Purpose): Promise<Workplace> {
    const { context } = this;
    const { projectCommands, finalCheck } = context.settings;
    if (purpose !== 'read' && (finalCheck || projectCommands?.check)) await context.commit(requestFinalCheck);
    return context.usersFolder;
  }

  private async enterWorktree(holder: string, isToRun: boolean, member?: Member): Promise<Workplace> {
    const { context, activities } = this;
    const waitFor = <T>(text: string, work: (begin: () => void) => Promise<T>): Promise<T> =>
      member ? activities.whileWaiting(member, text, work) : work(() => undefined);
    const commands = isToRun
      ? await waitFor('your answer on setup and check', (onAsked) => this.commands.decide(onAsked))
      : undefined;
    return this.worktrees.use(holder, async (sync) => {
      const judge = member?.profile.judge;
      await (judge ? putFilesFor(judge, sync) : sync.update());
      const report =
        commands &&
        (await waitFor('the setup of its worktree', (onSetup) => sync.setup.prepare(commands, { onSetup })));
      if (commands && report !== undefined) {
        await context.commit((change) => {
          notify(change, judge ? member.name : holder, 'quiet', setupFailed(commands.setup, report));
          doubtSetup(change);
        });
      }
      return sync.workplace;
    });
  }
}
