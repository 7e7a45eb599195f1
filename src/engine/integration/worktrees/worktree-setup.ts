// Prepares a worktree for running commands: first `muster.copyFiles`, then `muster.setup`.
import { createHash } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Git } from '../../../git/git';
import { addedSince, ignoredIn } from '../../../git/untracked';
import type { WorktreeFiles } from '../../../git/worktrees/worktree-files';
import type { ProjectCommands } from '../../../team/merging/events';
import type { Worktree } from '../../../team/model/state';
import type { Workplace } from '../../ports/team-for-members';
import type { RepositoryContext } from '../repository-context';
import type { RunningWrites } from './running-writes';
import type { WorktreeMover } from './worktree-mover';

interface Sync {
  worktree: Worktree;
  files: WorktreeFiles;
  git: Git;
  workplace: Workplace;
  writes: RunningWrites;
  mover: WorktreeMover;
}

export class WorktreeSetup {
  /** The commits and patterns for which files were last copied. */
  private copiedFor?: string;
  /**
   * The files that a failed setup created. They stay for the member to use, but are removed before the next setup,
   * which they could break.
   */
  private leftovers: string[] = [];

  constructor(
    private readonly context: RepositoryContext,
    private readonly sync: Sync,
  ) {}

  /** Gives the output of a setup that has just failed. */
  async prepare(
    { setup, copyFiles: patterns }: ProjectCommands,
    { onSetup = (): void => undefined } = {},
  ): Promise<string | undefined> {
    const { context, sync } = this;
    const { worktree, git, workplace } = sync;
    const copied = (await this.copy(patterns)).filter((path) => !worktree.excluded.includes(path));
    if (copied.length > 0) await this.record(worktree.prepared, copied);
    if (!setup) return undefined;
    await sync.files.hold(worktree.from);
    const digest = (await dependenciesOf(git))
      .reduce((hash, part) => hash.update(part), createHash('sha256').update(setup))
      .digest('hex');
    if (digest === worktree.prepared) return undefined;

    onSetup();
    // Wait for running writes, because every change from here on is attributed to the setup.
    await sync.writes.ended();
    await this.removeLeftovers();
    const ignored = new Set(await ignoredIn(git));
    const { tree } = await sync.mover.scan();
    await sync.mover.keepTree(tree);
    await context.commit((change) => change.emit({ type: 'worktree-preparing', holder: worktree.holder, tree }));
    const { succeeded, report } = await context.run(setup, workplace, context.settings.checkTimeoutMs, {
      step: 'setup',
    });
    await this.endSetup(digest);
    if (succeeded) return undefined;
    this.leftovers = (await ignoredIn(git)).filter((path) => !ignored.has(path));
    return report;
  }

  async removeLeftovers(): Promise<void> {
    for (const path of this.leftovers.splice(0)) await this.sync.git.run(['clean', '-ffdxq', '--', path]);
  }

  /**
   * Keeps a setup's changes out of the member's work, even if the setup was interrupted. Files that it created are
   * excluded from now on. Files that it changed, such as a reformatted lockfile, are restored.
   */
  async endSetup(digest?: string): Promise<void> {
    const { sync } = this;
    const { beforeSetup: before, excluded } = sync.worktree;
    if (before === undefined) return;
    await sync.files.hold(before);
    const made = await addedSince(sync.git, before, excluded);
    const { tree: after } = await sync.mover.scan({ tracked: before, excluded: [...excluded, ...made] });
    if (after !== before) await sync.mover.write({ from: after, to: before });
    await sync.files.mark();
    await this.record(digest, made);
  }

  /** Call this when the worktree has lost its copied files, so that they are copied again. */
  forgetCopies(): void {
    this.copiedFor = undefined;
  }

  private async record(digest: string | undefined, added: string[]): Promise<void> {
    const { holder } = this.sync.worktree;
    const excluded = [...this.sync.worktree.excluded, ...added];
    await this.sync.files.exclude(excluded);
    await this.context.commit((change) => change.emit({ type: 'worktree-prepared', holder, digest, excluded }));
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

const LOCKFILE =
  /(\.lock(b|file)?|[.-]lock\.(json|ya?ml|toml|hcl)|(^|\/)(npm-shrinkwrap\.json|go\.sum|requirements[^/]*\.txt))$/;

/**
 * Manifests count only if there is no lockfile, because an installer refuses a manifest that a member has edited
 * without updating the lockfile.
 */
const MANIFEST = /(^|\/)(package\.json|pyproject\.toml|setup\.(py|cfg)|Gemfile|composer\.json)$/;

/** The commits of the submodules, and the names and contents of the lockfiles. */
export async function dependenciesOf(git: Git): Promise<(string | Buffer)[]> {
  const entries = await git.list(['ls-files', '-z', '--stage']);
  const paths = entries.map((entry) => entry.slice(entry.indexOf('\t') + 1));
  const lockfiles = paths.filter((path) => LOCKFILE.test(path));
  const parts: (string | Buffer)[] = entries.filter((entry) => entry.startsWith('160000'));
  for (const path of lockfiles.length > 0 ? lockfiles : paths.filter((name) => MANIFEST.test(name))) {
    parts.push(path, await readFile(join(git.folder, path)).catch(() => ''));
  }
  return parts;
}
