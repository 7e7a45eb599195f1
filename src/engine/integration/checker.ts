// Running the user's check on a commit, in a checkout that nobody else touches.
import { treeOf } from '../../git/commits';
import { resetTo } from '../../git/worktree';
import type { Verdict } from '../../team/merging/events';
import { isFailure } from '../../team/merging/state';
import { MUSTER } from '../../team/names';
import type { CommandChoice } from './project-commands';
import type { RepositoryContext, Workplace } from './repository-context';
import type { Worktrees } from './worktrees';

/** Test runners then run once, and wait for no key. */
const UNATTENDED = { CI: 'true' };

export class Checker {
  private readonly verdicts = new Map<string, Verdict>();

  constructor(
    private readonly context: RepositoryContext,
    private readonly worktrees: Worktrees,
    private readonly commands: CommandChoice,
  ) {}

  /** Without a commit, in the user's folder. The same files are not checked twice, unless they failed and `again` says so. */
  async judge(command: string, commit: string | undefined, { again = false } = {}): Promise<Verdict> {
    if (commit === undefined) return this.check(command, commit);
    const { git } = await this.context.repository();
    const key = JSON.stringify([await treeOf(git, commit), command, await this.commands.decide()]);
    const known = this.verdicts.get(key);
    const verdict = known && !(again && isFailure(known)) ? known : await this.check(command, commit);
    this.verdicts.set(key, verdict);
    return verdict;
  }

  /** `step` gets the output of the setup if that has failed. */
  async within<T>(
    commit: string | undefined,
    step: (place: Workplace, setupFailure?: string) => Promise<T>,
  ): Promise<T> {
    if (commit === undefined) return step(this.context.usersFolder);
    const recipe = await this.commands.decide();
    return this.worktrees.use(MUSTER, async ({ git, worktree, workplace, preparer }) => {
      await resetTo(git, commit, worktree.excluded);
      return step(workplace, await preparer.prepare(recipe, { insist: true }));
    });
  }

  private async check(command: string, commit: string | undefined): Promise<Verdict> {
    const first = await this.attempt(command, commit);
    if (!first) return { outcome: 'passed', summary: `The check passed: ${command}` };
    const second = await this.attempt(command, commit);
    if (second) return second;
    return { outcome: 'flaky', summary: `The check failed once, then passed: ${command}`, output: first.output };
  }

  /** Gives the failure, if it is one. */
  private attempt(command: string, commit: string | undefined): Promise<Verdict | undefined> {
    const { context } = this;
    return this.within(commit, async ({ root, env }, setupFailure) => {
      if (setupFailure !== undefined) {
        return { outcome: 'failed', summary: 'The setup failed, so the check could not run.', output: setupFailure };
      }
      const { succeeded, report } = await context.run(
        command,
        { root, env: { ...UNATTENDED, ...env } },
        context.settings.checkTimeoutMs,
      );
      return succeeded ? undefined : { outcome: 'failed', summary: `The check failed: ${command}`, output: report };
    });
  }
}
