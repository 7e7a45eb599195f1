// Making a worktree fit to run commands in: `muster.copyFiles`, then `muster.setup`.
import { createHash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { cp, readFile, writeFile } from 'node:fs/promises';
import { join, posix } from 'node:path';
import picomatch from 'picomatch';
import { ignoredIn, untrackedIn } from '../../git/snapshot';
import type { Recipe } from '../../team/merging/events';
import { ignoreMissing } from '../../workspace/workspace';
import type { Bench } from './bench';
import type { Site } from './site';

const LOCKFILE =
  /(^|\/)([^/]*[.-]lock(\.\w+|b|file)?|npm-shrinkwrap\.json|go\.sum|requirements[^/]*\.txt|\.gitmodules)$/;

export class Preparer {
  /** What files were last copied for. */
  private copiedFor?: string;

  constructor(
    private readonly site: Site,
    private readonly bench: Pick<Bench, 'worktree' | 'git' | 'workplace'>,
  ) {}

  /** Gives the output of a setup that has just failed. With `insist`, that one runs again the next time. */
  async prepare(
    { setup, copyFiles }: Recipe,
    { insist = false, onSetup = (): void => undefined } = {},
  ): Promise<string | undefined> {
    const { site } = this;
    const { worktree, git, workplace } = this.bench;
    await this.record(worktree.prepared, await this.copy(copyFiles));
    if (!setup) return undefined;
    const lockfiles = await this.readLockfiles();
    const digest = [...lockfiles]
      .flat()
      .reduce((hash, part) => hash.update(part), createHash('sha256').update(setup))
      .digest('hex');
    if (digest === worktree.prepared) return undefined;

    onSetup();
    const untracked = await untrackedIn(git);
    await site.commit((change) => change.emit({ type: 'worktree-preparing', holder: worktree.holder, untracked }));
    const { succeeded, report } = await site.run(setup, workplace, site.settings.checkTimeoutMs);
    // Some installers rewrite the lockfile in their own style, which is nobody's work.
    for (const [file, bytes] of lockfiles) {
      if (!(await readFile(file).catch(ignoreMissing))?.equals(bytes)) await writeFile(file, bytes);
    }
    await this.endSetup(succeeded || !insist ? digest : undefined);
    return succeeded ? undefined : report;
  }

  /** Notes what a setup has made, also one that was cut short, so that it never passes for work. */
  async endSetup(digest?: string): Promise<void> {
    const { worktree, git } = this.bench;
    if (!worktree.beforeSetup) return;
    const before = new Set(worktree.beforeSetup);
    const made = (await untrackedIn(git)).filter((path) => !before.has(path));
    await this.record(digest, made);
  }

  private async record(digest: string | undefined, added: string[]): Promise<void> {
    const { holder, prepared, beforeSetup, excluded: known } = this.bench.worktree;
    const excluded = [...new Set([...known, ...added])];
    if (!beforeSetup && digest === prepared && excluded.length === known.length) return;
    await this.site.commit((change) => change.emit({ type: 'worktree-prepared', holder, digest, excluded }));
  }

  private async readLockfiles(): Promise<Map<string, Buffer>> {
    const { git } = this.bench;
    const lockfiles = new Map<string, Buffer>();
    for (const path of (await git.list(['ls-files', '-z'])).filter((name) => LOCKFILE.test(name))) {
      const bytes = await readFile(join(git.folder, path)).catch(() => undefined);
      if (bytes) lockfiles.set(join(git.folder, path), bytes);
    }
    return lockfiles;
  }

  /** Copies again whenever the worktree has moved on, and gives the paths. Only what git ignores needs copying. */
  private async copy(patterns: string[]): Promise<string[]> {
    const { site } = this;
    const { worktree } = this.bench;
    const purpose = JSON.stringify([worktree.from, site.state.result?.tip, patterns]);
    if (patterns.length === 0 || purpose === this.copiedFor) return [];
    const { git, prefix } = await site.repository();
    const wanted = patterns.map((pattern) =>
      posix.join(prefix, pattern.trim().replaceAll('\\', '/')).replace(/\/$/, ''),
    );
    const ignored = await ignoredIn(git);
    const fits = picomatch(wanted, { dot: true });
    const paths = [
      ...ignored.filter((path) => wanted.includes(path) || fits(path)),
      ...wanted.filter(
        (path) => ignored.some((folder) => path.startsWith(`${folder}/`)) && existsSync(join(git.folder, path)),
      ),
    ];
    for (const path of paths)
      await cp(join(git.folder, path), join(worktree.folder, path), { recursive: true, dereference: true });
    this.copiedFor = purpose;
    return paths;
  }
}
