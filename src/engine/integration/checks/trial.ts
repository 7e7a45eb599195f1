// Trying the setup and the check on the base as a goal starts, so that the user hears of a problem before any task does.
import type { CheckProblem, ProjectCommands } from '../../../team/merging/events';
import { isTrialDue, takeCommands } from '../../../team/merging/trial';
import { isActive, known } from '../../../team/model/state';
import { diagnose } from '../../failures';
import type { CheckRuns } from './check-runs';
import type { CheckRun } from './compare-runs';
import type { CommandChoice } from './project-commands';
import type { RepositoryContext } from '../repository-context';
import type { ResultKeeper } from '../result/result-keeper';

export class TrialRunner {
  constructor(
    private readonly context: RepositoryContext,
    private readonly result: ResultKeeper,
    private readonly commands: CommandChoice,
    private readonly runs: CheckRuns,
  ) {}

  get isDue(): boolean {
    const { state, settings } = this.context;
    return isActive(state) && isTrialDue(state) && settings.isolation !== 'shared';
  }

  /**
   * A git error here does not pause the team, since the goal may be only a question. The first member that writes will
   * meet the same error.
   */
  async run(): Promise<void> {
    const { context } = this;
    const { trial } = context.state;
    const commands = context.settings.projectCommands;
    let problem: CheckProblem | undefined;
    this.runs.forget();
    try {
      if (commands) problem = await this.findProblem(commands);
      else await this.commands.offer({ isWanted: () => isTrialDue(context.state) });
    } catch (error) {
      context.signal.throwIfAborted();
      context.ports.log.warn(`The setup and the check could not be tried: ${diagnose(error, context.ports.log).cause}`);
    }
    await context.commit((change) => {
      if (change.state.trial !== trial) return;
      change.emit({ type: 'trial-ended', commands, problem });
      // The user may have changed them meanwhile.
      if (context.settings.projectCommands) takeCommands(change, context.settings.projectCommands);
    });
  }

  private async findProblem({ setup, check }: ProjectCommands): Promise<CheckProblem | undefined> {
    if (!setup && !check) return undefined;
    await this.result.refresh();
    const { tip } = known(this.context.state.result, 'a base');
    // Do not repeat a timeout, which would double the wait, or a blocked run, which would ask again for a refused host.
    const isPlain = ({ failure }: CheckRun): boolean => failure?.cause === 'timeout' || failure?.blocked !== undefined;
    return (await this.runs.runTwice(check, tip, isPlain)).failure;
  }
}
