// Sets worktrees up while models are thinking, so that a member's first command does not wait for the whole setup. Each
// goal gets one spare worktree, which a lead that works alone uses too. Others are prepared only for teammates with a
// task.
import { mayWrite } from '../../../team/members/write-access';
import type { ProjectCommands } from '../../../team/merging/events';
import { taskInHand } from '../../../team/merging/state';
import type { TeamEvent } from '../../../team/model/events';
import { nameKey, SPARE } from '../../../team/model/names';
import { isActive, isReady, isTeammate, openGoal, taskOf } from '../../../team/model/state';
import { diagnose } from '../../failures';
import type { RepositoryContext } from '../repository-context';
import type { Worktrees } from '.';

export class WorktreePreparer {
  /** The teammates that have been prepared for once. After that, their own calls keep their worktrees prepared. */
  private readonly begun = new Set<string>();

  constructor(
    private readonly context: RepositoryContext,
    private readonly worktrees: Worktrees,
    /** Prepares a holder's worktree just as its first command would. */
    private readonly prepare: (holder: string) => Promise<unknown>,
  ) {}

  hear(event: TeamEvent): void {
    const { state } = this.context;
    if (event.type === 'base-taken' || event.type === 'base-confirmed') {
      this.begin((commands) => this.prepareSpare(commands));
    } else if (event.type === 'request-started') {
      // Starting sooner would make the task's files, and so the member's first request, wait for the setup.
      if (!this.begun.has(event.member) && taskInHand(state, event.member)) this.prepareFor(event.member);
    } else if (event.type === 'task-created') {
      const task = taskOf(state, event.id);
      if (task.owner !== null && task.status === 'pending' && !isReady(state, task)) this.prepareFor(task.owner);
    }
  }

  private prepareFor(name: string): void {
    const member = this.context.state.members.get(nameKey(name));
    if (!member || !isTeammate(member) || !mayWrite(member.profile) || this.begun.has(name)) return;
    this.begin(() => {
      this.begun.add(name);
      return this.prepare(name);
    });
  }

  /** An error here does not pause the team. The member that needs the worktree will meet the same error. */
  private begin(work: (commands: ProjectCommands) => Promise<unknown>): void {
    const { state, settings, signal, ports } = this.context;
    const commands = settings.projectCommands;
    const isWanted = openGoal(state) && isActive(state) && state.result?.isOutdated === false;
    if (!isWanted || state.isolation !== 'worktree' || state.trial.problem?.step === 'setup') return;
    if (!commands || (!commands.setup && commands.copyFiles.length === 0)) return;
    work(commands).catch((error: unknown) => {
      if (!signal.aborted)
        ports.log.warn(`A worktree could not be set up in advance: ${diagnose(error, ports.log).cause}`);
    });
  }

  private async prepareSpare(commands: ProjectCommands): Promise<void> {
    const { context } = this;
    const { state } = context;
    // A team that has worked before has its worktrees.
    if (state.roster.some(({ name }) => state.worktrees.has(name))) return;
    await this.worktrees.use(SPARE, async (sync) => {
      await sync.update();
      if ((await sync.setup.prepare(commands)) === undefined) return;
      // The setup failed. The member that gets this worktree runs it again, and is told if it fails again.
      await sync.setup.removeLeftovers();
      const { excluded } = sync.worktree;
      await context.commit((change) => change.emit({ type: 'worktree-prepared', holder: SPARE, excluded }));
    });
  }
}
