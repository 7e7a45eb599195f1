// What all parts of a team's integration share: access to the repository, and pausing until a git problem is fixed.
import { openRepository, type Repository } from '../../git/repository';
import { pause } from '../../team/budget';
import type { Decision } from '../../team/model/change';
import { MUSTER } from '../../team/model/names';
import { Refusal } from '../../team/model/refusal';
import { isActive, type TeamState } from '../../team/model/state';
import type { CommandOptions } from '../../workspace/command';
import { diagnose } from '../failures';
import type { JournaledState } from '../journaled-state';
import type { Environment } from '../ports/environment';
import type { Settings } from '../ports/settings';
import type { Workplace } from '../ports/team-for-members';
import { runStep, type Step, type StepOutcome } from './checks/command-sandbox';

export type IntegrationPorts = Pick<
  Environment,
  'settings' | 'workspace' | 'sandboxes' | 'hosts' | 'log' | 'runner' | 'sleep'
>;

type RunOptions = Partial<Pick<CommandOptions, 'input' | 'onOutput' | 'signal'>> & {
  step?: Step;
  evenIfPaused?: boolean;
};

export class RepositoryContext {
  /** Aborts when the team closes or is shut down. */
  readonly signal: AbortSignal;
  /** The setups, checks and hooks that are running now. */
  readonly running = new Set<{ command: string }>();
  private readonly shutdown = new AbortController();
  private found?: Repository;

  constructor(
    readonly team: JournaledState,
    readonly ports: IntegrationPorts,
  ) {
    this.signal = AbortSignal.any([team.closed, this.shutdown.signal]);
  }

  get state(): TeamState {
    return this.team.state;
  }

  get settings(): Settings {
    return this.ports.settings();
  }

  get usersFolder(): Workplace {
    return { root: this.ports.workspace.root, env: {} };
  }

  async repository(): Promise<Repository> {
    return (this.found ??= await openRepository(this.usersFolder.root));
  }

  commit<T>(decide: Decision<T>): Promise<T> {
    return this.team.commit(MUSTER, decide);
  }

  /**
   * Runs `step`. A git error, a disk error or a bug pauses the team, and the step is repeated when the user resumes.
   */
  async persist<T>(step: () => Promise<T>, signal = this.signal): Promise<T> {
    for (;;) {
      try {
        return await step();
      } catch (error) {
        if (error instanceof Refusal || signal.aborted) throw error;
        const { cause: detail, internal } = diagnose(error, this.ports.log);
        await this.commit((change) => pause(change, { cause: 'git', detail, internal }));
        await this.team.until(() => isActive(this.state), signal);
      }
    }
  }

  /**
   * Returns a function that runs `step` for as long as `isDue` holds. It does nothing if the loop is already running.
   */
  workLoop(isDue: () => boolean, step: () => Promise<unknown>): () => void {
    let isRunning = false;
    const work = async (): Promise<void> => {
      isRunning = true;
      try {
        while (!this.signal.aborted && isDue()) await this.persist(step);
      } finally {
        isRunning = false;
      }
    };
    return () => {
      if (!isRunning) work().catch((error: unknown) => this.signal.aborted || this.team.logError(error));
    };
  }

  /** Runs one of the user's own commands, once the team is not paused. Rejects if `signal` cuts it short. */
  async run(
    command: string,
    { root: cwd, env }: Workplace,
    timeoutMs: number,
    { signal = this.signal, step = 'hook', evenIfPaused = false, ...streams }: RunOptions = {},
  ): Promise<StepOutcome> {
    const { team } = this;
    await team.until(() => evenIfPaused || !team.state.pause, signal);
    const done = runStep(team, this.ports, { step, command }, { cwd, env, timeoutMs, signal, ...streams });
    const run = { command };
    this.running.add(run);
    const outcome = await done.finally(() => this.running.delete(run));
    signal.throwIfAborted();
    return outcome;
  }

  end(): void {
    this.shutdown.abort(new Refusal('CANCELLED', 'The team has been shut down.'));
  }
}
