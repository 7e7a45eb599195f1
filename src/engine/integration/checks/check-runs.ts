// Runs the setup and the check on a commit, as if in a fresh clone, and remembers the results.
import { treeOf } from '../../../git/commits';
import type { CheckProblem } from '../../../team/merging/events';
import { MUSTER } from '../../../team/model/names';
import { paragraphs } from '../../../team/model/text';
import type { Outcome } from '../../../workspace/command';
import type { Workplace } from '../../ports/team-for-members';
import type { RepositoryContext } from '../repository-context';
import type { Worktrees } from '../worktrees';
import type { WorktreeSync } from '../worktrees/worktree-sync';
import type { StepOutcome } from './command-sandbox';
import type { CheckRun } from './compare-runs';
import type { CommandChoice } from './project-commands';
import { leftByRun, RunOutput } from './run-output';

/** With this set, test runners run once instead of watching files or waiting for a key. */
const UNATTENDED = { CI: 'true' };
/** What a POSIX shell exits with when it cannot find a program. */
const NOT_FOUND = 127;
/** A run holds the name of every test, so runs are remembered for only this many trees. */
const REMEMBERED_TREES = 32;
/** Enough for a test runner's totals. */
const ENDING = { lines: 10, chars: 1000 };

function failureOf(step: CheckProblem['step'], command: string, outcome: StepOutcome): CheckProblem | undefined {
  if (outcome.succeeded) return undefined;
  const cause = outcome.timedOut ? 'timeout' : outcome.exitCode === NOT_FOUND ? 'missing' : 'failed';
  const { report: output, sandbox, blocked } = outcome;
  return { step, cause, command, output, ...(sandbox && { sandbox }), ...(blocked?.length && { blocked }) };
}

/** The end of a command's output, without the report's last line, which says how the command ended. */
const endingOf = ({ report }: Outcome): string =>
  report.split('\n').slice(0, -1).slice(-ENDING.lines).join('\n').slice(-ENDING.chars).toWellFormed();

export class CheckRuns {
  /** Past runs, keyed by tree and commands. The most recently used key comes last. */
  private readonly history = new Map<string, CheckRun[]>();

  constructor(
    private readonly context: RepositoryContext,
    private readonly worktrees: Worktrees,
    private readonly commands: CommandChoice,
  ) {}

  /** The runs so far on the files of this commit, oldest first. Later runs are added to the same list. */
  async on(command: string, commit: string): Promise<CheckRun[]> {
    const { git } = await this.context.repository();
    const key = JSON.stringify([await treeOf(git, commit), command, await this.commands.decide()]);
    const runs = this.history.get(key) ?? [];
    this.history.delete(key);
    this.history.set(key, runs);
    for (const old of [...this.history.keys()].slice(0, -REMEMBERED_TREES)) this.history.delete(old);
    return runs;
  }

  forget(): void {
    this.history.clear();
  }

  /** Runs the check, and runs it again if it fails, unless `isExpected` accepts the failure. */
  async runTwice(
    command: string,
    commit: string | undefined,
    isExpected?: (run: CheckRun) => boolean,
  ): Promise<CheckRun> {
    const first = await this.run(command, commit);
    if (!first.failure || isExpected?.(first)) return first;
    return Object.assign(await this.run(command, commit), { firstFailure: first.failure });
  }

  /** Without a commit, this runs in the user's folder. Without a command, only the setup runs. */
  async run(command: string, commit: string | undefined): Promise<CheckRun> {
    const { context } = this;
    if (commit === undefined) {
      const outcome = await this.start(command, context.usersFolder);
      return { failure: failureOf('check', command, outcome), ending: endingOf(outcome), rewritten: [] };
    }
    const run = await this.inFreshWorktree(commit, async (sync, setupFailure) =>
      setupFailure || !command ? { failure: setupFailure, rewritten: [] } : this.check(command, sync),
    );
    (await this.on(command, commit)).push(run);
    return run;
  }

  /** Runs a hook's `step` on a commit. It runs even if the setup fails, since the hook may not need the setup. */
  within<T>(commit: string | undefined, step: (place: Workplace) => Promise<T>): Promise<T> {
    if (commit === undefined) return step(this.context.usersFolder);
    return this.inFreshWorktree(commit, ({ workplace }) => step(workplace));
  }

  /**
   * Runs the setup every time and leaves its changes for the check to see. That is safe because nobody works in this
   * worktree.
   */
  private async inFreshWorktree<T>(
    commit: string,
    step: (sync: WorktreeSync, setupFailure?: CheckProblem) => Promise<T>,
  ): Promise<T> {
    const { context } = this;
    const { setup, ...commands } = await this.commands.decide();
    return this.worktrees.use(MUSTER, async (sync) => {
      await sync.resetTo(commit);
      await sync.setup.prepare({ ...commands, setup: '' });
      if (!setup) return step(sync);
      const outcome = await context.run(setup, sync.workplace, context.settings.checkTimeoutMs, { step: 'setup' });
      return step(sync, failureOf('setup', setup, outcome));
    });
  }

  /**
   * In a chain such as `a && b`, continues after a command whose failures are all named tests, because those tests may
   * turn out to fail without the work too.
   */
  private async check(command: string, { git, worktree, workplace }: WorktreeSync): Promise<CheckRun> {
    const { CommandChain } = await import('./checking.lazy');
    const [chain, output] = [new CommandChain(command), new RunOutput()];
    let named: CheckProblem | undefined;
    for (;;) {
      const outcome = await this.start(chain.line, workplace, output);
      const failure = failureOf('check', command, outcome);
      const { reports, rewritten } = await leftByRun(git, worktree.excluded, output.startedAt);
      const results = await output.results(reports);
      if (!failure) return { failure: named, ending: endingOf(outcome), results, rewritten };
      const failingTests = failure.cause === 'failed' && results?.isComplete ? [...results.failed] : [];
      if (failingTests.length <= (named?.failingTests?.length ?? 0)) return { failure, results, rewritten };
      named = { ...failure, output: paragraphs(named?.output, failure.output), failingTests };
      if (!chain.skipFailed(failure.output)) return { failure: named, results, rewritten };
    }
  }

  private start(command: string, { root, env }: Workplace, output?: RunOutput): Promise<StepOutcome> {
    const { context } = this;
    return context.run(command, { root, env: { ...UNATTENDED, ...env } }, context.settings.checkTimeoutMs, {
      step: 'check',
      onOutput: (text) => output?.add(text),
    });
  }
}
