// The `.git` of a worktree: a repository of its own, which borrows the user's objects. Its branches, stash, settings and
// hooks are shared with nobody. A member can write anything there, so Muster runs no git on it and follows no link in it.
import { renameSync, unlinkSync } from 'node:fs';
import { cp, lstat, readdir, readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { retryWhileHeld } from '../../workspace/held-files';
import { ignoreMissing } from '../../workspace/workspace';
import { borrowedSettings } from './borrowed-settings';
import { erase } from './erase';
import { changeAt, find, makeParents, rawPathOf, type RawPath } from '../raw-paths';
import type { Repository } from '../repository';

const SETTINGS_FILE = 'muster.config';
const BORROWED_FILES = ['shallow', 'info/attributes', 'info/sparse-checkout'];
/** What a member's own commits and unfinished git commands leave. */
const HISTORY = [
  ...['refs/heads', 'refs/stash', 'logs', 'rebase-merge', 'rebase-apply', 'sequencer'],
  ...['MERGE_HEAD', 'CHERRY_PICK_HEAD', 'REVERT_HEAD', 'ORIG_HEAD'],
];

/**
 * These files can name a program for git to run, and an agent or the user may run git here, so the sandbox protects
 * them. It does that with mounts, and a file would lose its mount if it were replaced.
 */
const PROTECTED = ['config', SETTINGS_FILE, 'commondir', 'hooks'];

export const settingsPathsOf = (worktree: string): string[] => PROTECTED.map((name) => join(worktree, '.git', name));

export class PrivateRepository {
  readonly folder: string;
  /** Named like the user's, so that `git diff main` shows a member its own work. */
  private branch = 'refs/heads/main';

  /** `stateFolder` is Muster's own, on the worktree's device. */
  constructor(
    private readonly origin: Repository,
    private readonly worktree: string,
    private readonly stateFolder: string,
  ) {
    this.folder = join(worktree, '.git');
  }

  async exists(): Promise<boolean> {
    const [folder, head] = await Promise.all(
      [this.folder, join(this.folder, 'HEAD')].map((path) => lstat(path).catch(ignoreMissing)),
    );
    return folder?.isDirectory() === true && head !== undefined;
  }

  /** Replaces whatever is there. `exists` is true only after `pointAt` has been called. */
  async create(commit: string): Promise<void> {
    const format = await this.origin.git.line(['rev-parse', '--show-object-format']);
    const extensions = format === 'sha1' ? '' : `[extensions]\nobjectFormat = ${format}\n`;
    this.makeParents('hooks/');
    for (const name of await readdir(this.folder)) if (!PROTECTED.includes(name)) await this.remove(name);
    for (const name of await readdir(join(this.folder, 'hooks'))) await this.remove(`hooks/${name}`);
    this.makeParents('refs/heads/');
    // The borrowed settings come first, so that those of a member or a setup win.
    await this.rewrite(
      'config',
      `[include]\npath = ${SETTINGS_FILE}\n[core]\nrepositoryFormatVersion = ${extensions ? 1 : 0}\n${extensions}`,
    );
    await this.connect();
    await this.forgetHistory(commit);
  }

  /**
   * This also runs after a restart, because the user's repository may have moved or changed, and a killed git leaves
   * its locks behind.
   */
  async connect(): Promise<void> {
    const { git } = this.origin;
    const [settings, branch, [objects, ...files]] = await Promise.all([
      borrowedSettings(this.origin),
      git.line(['symbolic-ref', '-q', 'HEAD'], { expect: [1] }),
      this.originPaths(['objects', ...BORROWED_FILES]),
    ]);
    this.branch = branch || this.branch;
    await this.write('objects/info/alternates', `${objects ?? ''}\n`);
    await this.rewrite(SETTINGS_FILE, settings);
    // Git takes its settings and hooks from the folder that this file names, and only a file that exists can be protected.
    await this.rewrite('commondir', '.\n');
    for (const [at, name] of BORROWED_FILES.entries()) {
      const content = await readFile(files[at] ?? '').catch(ignoreMissing);
      await (content ? this.write(name, content) : this.remove(name));
    }
    for (const lock of ['index.lock', 'HEAD.lock']) await this.remove(lock);
  }

  /**
   * Resets the refs to the worktree's own branch, at `commit`, and the user's other branches and tags as they are now.
   */
  async forgetHistory(commit: string): Promise<void> {
    const kinds = ['refs/heads', 'refs/remotes', 'refs/tags'];
    const refs = await this.origin.git.line(['for-each-ref', '--format=%(objectname) %(refname)', ...kinds]);
    const others = refs.split('\n').filter((ref) => ref && !ref.endsWith(` ${this.branch}`));
    await writeFile(join(this.stateFolder, 'borrowed-refs'), refs);
    await this.write('packed-refs', `${[`${commit} ${this.branch}`, ...others].join('\n')}\n`);
    for (const path of HISTORY) await this.remove(path);
  }

  /** The refs that `forgetHistory` last gave it, in the format of `packed-refs`. */
  async borrowedRefs(): Promise<string> {
    return (await readFile(join(this.stateFolder, 'borrowed-refs'), 'utf8').catch(ignoreMissing)) ?? '';
  }

  /** Changes no file of the worktree. `amend` can change the copy of `index` before it is put in place. */
  async pointAt(commit: string, index: string, amend?: (copy: string) => Promise<unknown>): Promise<void> {
    await this.replace('index', async (copy) => {
      // The copy must keep the index's modification time, which tells git which entries are too recent to trust.
      await cp(index, copy, { preserveTimestamps: true });
      await amend?.(copy);
    });
    await this.write(this.branch, `${commit}\n`);
    await this.write('HEAD', `ref: ${this.branch}\n`);
  }

  /** Makes the member's git ignore what the user's git ignores, and what matches these rules. */
  async ignore(rules: string[]): Promise<void> {
    const usersRules = await readFile(join(this.origin.commonFolder, 'info/exclude'), 'utf8').catch(ignoreMissing);
    await this.write('info/exclude', `${[usersRules ?? '', ...rules].join('\n')}\n`);
  }

  private async originPaths(names: string[]): Promise<string[]> {
    const options = names.flatMap((name) => ['--git-path', name]);
    return (await this.origin.git.line(['rev-parse', '--path-format=absolute', ...options])).split('\n');
  }

  private write(path: string, content: string | Buffer): Promise<void> {
    return this.replace(path, (draft) => writeFile(draft, content));
  }

  /** Writes into the existing file if it is a plain one, so that it keeps its mount. */
  private async rewrite(name: string, content: string): Promise<void> {
    const file = join(this.folder, name);
    const there = await lstat(file).catch(ignoreMissing);
    if (there?.isFile() && there.nlink === 1) return writeFile(file, content);
    await this.remove(name);
    await this.write(name, content);
  }

  private async replace(path: string, make: (draft: string) => Promise<void>): Promise<void> {
    const draft = join(this.stateFolder, `draft-${path.replaceAll('/', '-')}`);
    await erase(`${draft}.lock`);
    await make(draft);
    const target = this.makeParents(path);
    await retryWhileHeld(() => changeAt(this.worktree, target, (file) => renameSync(draft, file)));
  }

  /** The path is first moved out of the worktree, to a place where no command can put a link into it. */
  private async remove(path: string): Promise<void> {
    const target = this.makeParents(path);
    if (find(this.worktree, target).kind === 'nothing') return;
    const aside = join(this.stateFolder, 'removed');
    await erase(aside);
    await retryWhileHeld(() => changeAt(this.worktree, target, (file) => renameSync(file, aside)));
    await erase(aside);
  }

  /** Gives the path from the top of the worktree, once each of its parents is a real folder. */
  private makeParents(path: string): RawPath {
    const target = rawPathOf(`.git/${path}`);
    const found = find(this.worktree, target);
    if (found.kind === 'blocked') changeAt(this.worktree, found.parent, unlinkSync);
    makeParents(this.worktree, target);
    return target;
  }
}
