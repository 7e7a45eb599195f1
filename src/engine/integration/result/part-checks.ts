// Checks a chosen subset of the change's files. A subset can fail even though the whole change passed.
import type { Verdict } from '../../../team/merging/events';
import type { TeamResult } from '../../../team/merging/result';
import type { CheckRuns } from '../checks/check-runs';
import { Checker, unchecked } from '../checks/checker';
import type { RepositoryContext } from '../repository-context';

interface PartCheck {
  done: Promise<Verdict>;
  verdict?: Verdict;
}

export class PartChecks {
  /** These are kept only in memory. An interrupted check has changed nothing, and runs again on the next request. */
  private readonly checks = new Map<string, PartCheck>();
  private readonly checker: Checker;

  constructor(
    private readonly context: RepositoryContext,
    runs: CheckRuns,
  ) {
    this.checker = new Checker(context, runs);
  }

  /** The state of the check of these files in the current change, if one has been started. */
  standing(files: string[]): Verdict | 'checking' | undefined {
    const { result } = this.context.state;
    const check = result && this.checks.get(this.keyOf(result, files));
    return check && (check.verdict ?? 'checking');
  }

  /** Why no check can run now, if one is set. */
  get obstacle(): string | undefined {
    const { whyReadOnly, state } = this.context.team;
    if (!this.command) return undefined;
    if (whyReadOnly)
      return whyReadOnly.kind === 'archived' ? 'the team is shut down' : 'this process is not running the team';
    return state.pause && 'the team is paused';
  }

  /** If a check of the same files is already running, returns its result instead of starting another. */
  check(result: TeamResult, files: string[]): Promise<Verdict> {
    const key = this.keyOf(result, files);
    const known = this.checks.get(key);
    if (known && !known.verdict) return known.done;
    const check: PartCheck = { done: this.judge({ ...result }, files) };
    this.checks.set(key, check);
    check.done.then(
      (verdict) => (check.verdict = verdict),
      () => this.checks.delete(key),
    );
    return check.done;
  }

  private get command(): string {
    const { finalCheck, projectCommands } = this.context.settings;
    return finalCheck || (projectCommands?.check ?? '');
  }

  private keyOf({ base, tip }: TeamResult, files: string[]): string {
    return JSON.stringify([base, tip, this.command, [...new Set(files)].sort()]);
  }

  private async judge(result: TeamResult, files: string[]): Promise<Verdict> {
    const { judgePart, makePart } = await import('./parts.lazy');
    const part = (await makePart(this.context, result, files)) ?? { from: result.base, to: result.tip };
    const { obstacle } = this;
    if (obstacle) return unchecked(`${obstacle}, so the check cannot run on the chosen files.`);
    return judgePart(this.checker, this.command, part);
  }
}
