// Making a worktree fit to run commands in: `muster.copyFiles`, then `muster.setup`.
import { createHash } from 'node:crypto';
import { snapshot } from '../../git/snapshot';
import { addedSince } from '../../git/untracked';
import { withPlan } from '../../git/writing';
import type { ProjectCommands } from '../../team/merging/events';
import type { WorktreeSync } from './worktree-sync';
import { dependenciesOf } from './dependencies';
import type { RepositoryContext } from './repository-context';

export class WorktreeSetup {
  /** What files were last copied for. */
  private copiedFor?: string;

  constructor(
    private readonly context: RepositoryContext,
    private readonly sync: Pick<WorktreeSync, 'worktree' | 'git' | 'workplace' | 'scope'>,
  ) {}

  /** Gives the output of a setup that has just failed. With `insist`, that one runs again the next time. */
  async prepare(
    { setup, copyFiles: patterns }: ProjectCommands,
    { insist = false, onSetup = (): void => undefined } = {},
  ): Promise<string | undefined> {
    const { context, sync } = this;
    const { worktree, git, workplace } = sync;
    const copied = (await this.copy(patterns)).filter((path) => !worktree.excluded.includes(path));
    if (copied.length > 0) await this.record(worktree.prepared, copied);
    if (!setup) return undefined;
    const digest = (await dependenciesOf(git))
      .reduce((hash, part) => hash.update(part), createHash('sha256').update(setup))
      .digest('hex');
    if (digest === worktree.prepared) return undefined;

    onSetup();
    const { tree } = await snapshot(git, sync.scope);
    await context.commit((change) => change.emit({ type: 'worktree-preparing', holder: worktree.holder, tree }));
    const { succeeded, report } = await context.run(setup, workplace, context.settings.checkTimeoutMs);
    await this.endSetup(succeeded || !insist ? digest : undefined);
    return succeeded ? undefined : report;
  }

  /**
   * What a setup does is nobody's work, also if it was cut short. So its new files are left out from now on, and those
   * that it has changed, such as a lockfile in its own style, are put back.
   */
  async endSetup(digest?: string): Promise<void> {
    const { worktree, git, scope } = this.sync;
    const { beforeSetup: before, excluded } = worktree;
    if (before === undefined) return;
    const made = await addedSince(git, before, excluded);
    const withoutMade = { ...scope, excluded: [...excluded, ...made] };
    const { tree: after } = await snapshot(git, withoutMade);
    if (after !== before) await withPlan(git, withoutMade, { from: after, to: before }, (plan) => plan.write());
    await this.record(digest, made);
  }

  private record(digest: string | undefined, added: string[]): Promise<void> {
    const { holder, excluded } = this.sync.worktree;
    return this.context.commit((change) =>
      change.emit({ type: 'worktree-prepared', holder, digest, excluded: [...excluded, ...added] }),
    );
  }

  /** Copies again whenever the worktree has moved on, and gives the paths. Only what git ignores needs copying. */
  private async copy(patterns: string[]): Promise<string[]> {
    const { context } = this;
    const { worktree } = this.sync;
    const purpose = JSON.stringify([worktree.from, context.state.result?.tip, patterns]);
    if (patterns.length === 0 || purpose === this.copiedFor) return [];
    const { copyFiles } = await import('./worktree-environment.lazy');
    const paths = await copyFiles(await context.repository(), worktree.folder, patterns);
    this.copiedFor = purpose;
    return paths;
  }
}
