// Decides the verdict on some work by comparing the check's results with and without that work.
import type { CheckProblem, Patch, Verdict } from '../../../team/merging/events';
import { problemText, someOf, withFlags } from '../../../team/merging/remarks';
import { isFailure } from '../../../team/merging/state';
import { isWaived, waivedProblem } from '../../../team/merging/trial';
import type { RepositoryContext } from '../repository-context';
import type { CheckRuns } from './check-runs';
import type { CheckRun, Comparison } from './compare-runs';

export interface Judgement {
  verdict: Verdict;
  /**
   * Set if the failure may not be caused by the work. It is the problem that appears without the work too, and only the
   * user can decide what to do about it.
   */
  doubt?: CheckProblem;
}

export const unchecked = (why: string): Verdict => ({ outcome: 'unchecked', summary: `Unchecked: ${why}` });

const NO_CHECK = unchecked('muster.check names no command.');

const uncheckedDespite = (problem: CheckProblem): Verdict => ({
  ...unchecked(`the user chose to go on. ${problemText(problem)}: ${problem.command}`),
  output: problem.output,
});

function plainVerdict(command: string, { failure, firstFailure, ending }: CheckRun): Verdict {
  if (failure) {
    const what = `The ${failure.step} ${failure.cause === 'timeout' ? 'timed out' : 'failed'}`;
    const summary = `${what}${failure.step === 'setup' ? ', so the check could not run' : ''}: ${failure.command}`;
    return { outcome: 'failed', summary, output: failure.output };
  }
  return firstFailure
    ? { outcome: 'flaky', summary: `The check failed once, then passed: ${command}`, output: firstFailure.output }
    : { outcome: 'passed', summary: `The check passed: ${command}`, ...(ending && { output: ending }) };
}

const staleLockfile = (paths: string[]): Verdict => ({
  outcome: 'failed',
  summary:
    `A manifest has changed, and its lockfile is out of date: ${paths.join(', ')}. ` +
    "Run the package manager's install, and keep the lockfile that it writes.",
});

export class Checker {
  constructor(
    private readonly context: RepositoryContext,
    private readonly runs: CheckRuns,
  ) {}

  /**
   * Skips the check if there is none, or if the user chose to go on despite a timeout. Running it again would use up
   * the whole timeout and show nothing.
   */
  reasonToSkip(command: string): Verdict | undefined {
    if (!command) return NO_CHECK;
    const problem = waivedProblem(this.context.state);
    const timesOut = problem?.cause === 'timeout' && (problem.step === 'setup' || problem.command === command);
    return timesOut ? uncheckedDespite(problem) : undefined;
  }

  /** Without `work`, the check runs in the user's folder, where there is nothing to compare with. */
  async judge(command: string, work: Patch | undefined): Promise<Judgement> {
    if (!work) return { verdict: plainVerdict(command, await this.runs.runTwice(command, undefined)) };
    const { run, comparison } = await this.compare(command, work);
    const judgement = this.weigh(command, run, comparison);
    if (isFailure(judgement.verdict)) return judgement;

    const { git } = await this.context.repository();
    const { staleLockfiles } = await import('./checking.lazy');
    const stale = await staleLockfiles(git, work, run.rewritten);
    if (stale.length > 0) return { verdict: staleLockfile(stale) };
    return { verdict: withFlags(judgement.verdict, comparison.flags ?? []) };
  }

  /** Warnings that come from the diff itself, such as a deleted test. They apply even if the check does not run. */
  async flagsOn(command: string, work: Patch | undefined): Promise<string[]> {
    if (!work) return [];
    const { weakenedTests } = await import('./checking.lazy');
    return weakenedTests((await this.context.repository()).git, work.from, work.to, command);
  }

  /**
   * Starts again if the user fixes something meanwhile, such as by allowing what the sandbox blocked, because runs from
   * before and after the fix cannot be compared.
   */
  private async compare(command: string, work: Patch): Promise<{ run: CheckRun; comparison: Comparison }> {
    const { state } = this.context;
    for (;;) {
      const { trial } = state;
      const found = await this.compareOnce(command, work);
      const isRetried = state.trial !== trial && state.trial.isDue;
      if (!isRetried || !(found.run.failure ?? found.run.firstFailure)) return found;
      this.runs.forget();
    }
  }

  /** Files that have passed are not checked again. */
  private async compareOnce(command: string, { from, to }: Patch): Promise<{ run: CheckRun; comparison: Comparison }> {
    const { runs } = this;
    const { compareRuns, couldNotStart } = await import('./checking.lazy');
    const [before, earlier] = [await runs.on(command, from), await runs.on(command, to)];
    const isExcused = (run: CheckRun): boolean =>
      !isFailure(this.weigh(command, run, compareRuns(before, run)).verdict);
    const known = earlier.at(-1);
    const run = known && !known.failure ? known : await runs.runTwice(command, to, isExcused);

    // An earlier run without the work may have failed in a passing outage, so only a new run can excuse a failure.
    const needsBaseline = run.failure
      ? before.length === 0 || couldNotStart(run) || compareRuns(before, run).kind !== 'broken'
      : before.length === 0 && run.results !== undefined;
    if (needsBaseline && before !== earlier) await runs.run(command, from);
    return { run, comparison: compareRuns(before, run) };
  }

  private weigh(command: string, run: CheckRun, comparison: Comparison): Judgement {
    const verdict = plainVerdict(command, run);
    switch (comparison.kind) {
      case 'passed':
        return { verdict };
      case 'broken': {
        const { newFailures } = comparison;
        const named = newFailures.length > 0 ? ` (new failures: ${someOf(newFailures)})` : '';
        return { verdict: { ...verdict, summary: verdict.summary + named } };
      }
      case 'old-failures': {
        const why = `the check fails, but only in tests that fail without this change too: ${command}`;
        return { verdict: { ...verdict, ...unchecked(why), oldFailures: comparison.oldFailures } };
      }
      case 'unknown':
        return isWaived(this.context.state, comparison.problem)
          ? { verdict: { ...uncheckedDespite(comparison.problem), output: verdict.output } }
          : { verdict, doubt: comparison.problem };
    }
  }
}
