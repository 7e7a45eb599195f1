// A worktree as git sees it. Muster's git works on the files through the user's repository and its own index, which is
// kept beside the worktree. So nothing that a member writes into `.git` affects it.
import { existsSync } from 'node:fs';
import { lstat, mkdir, readdir, readFile, writeFile } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { ignoreMissing } from '../../workspace/workspace';
import { treeOf } from '../commits';
import type { Git } from '../git';
import { MemberHistory, readHead, type SetAside } from './member-history';
import { erase } from './erase';
import { PrivateRepository } from './private-repository';
import type { Repository } from '../repository';
import { changedEntries, indexOf, isSubmodule } from '../tree-entries';
import { rulesExcluding } from '../untracked';
import { locate, rawPathsOf, readable, statOf, type RawPath } from '../raw-paths';
import { scanFiles, stagedSince, type Scan, type Scope } from './worktree-scan';

export const stateFolderOf = (folder: string): string => `${folder}.state`;

/** The facts about a worktree's commit that are needed often. */
interface Outline {
  commit: string;
  tree: string;
  submodules: string[];
  /** The entries of the workspace folder, except the hidden ones, which `rm -r *` skips. */
  visible: { path: RawPath; isFolder: boolean }[];
}

export class WorktreeFiles {
  readonly git: Git;
  readonly history: MemberHistory;
  /** The folder of the worktree's latest write. It holds the files that the write has displaced. */
  readonly writeFolder: string;
  private readonly own: PrivateRepository;
  private readonly stateFolder: string;
  private readonly index: string;
  /** The tree that the index is known to hold. */
  private held?: string;
  private outline?: Outline;
  private excluded: string[] = [];

  constructor(
    private readonly origin: Repository,
    readonly folder: string,
  ) {
    this.stateFolder = stateFolderOf(folder);
    this.index = join(this.stateFolder, 'index');
    this.writeFolder = join(this.stateFolder, 'write');
    this.git = origin.git.withEnv({ GIT_DIR: origin.gitFolder }).at(folder).withIndex(this.index);
    this.own = new PrivateRepository(origin, folder, this.stateFolder);
    this.history = new MemberHistory(origin, this.own.folder);
  }

  /**
   * Makes the worktree what a fresh clone of `commit` would be. It discards whatever is there, so the worktree must
   * hold nobody's work.
   */
  async checkOut(commit: string): Promise<void> {
    const { git, folder } = this;
    if (!(await lstat(folder).catch(ignoreMissing))?.isDirectory()) await erase(folder);
    for (const one of [folder, this.stateFolder]) await mkdir(one, { recursive: true });
    this.held = undefined;
    await erase(`${this.index}.lock`);
    await git.run(['read-tree', '--reset', '-u', commit]);
    const [{ tree, submodules }] = await Promise.all([
      this.outlineOf(commit),
      this.removeUntracked(),
      erase(this.own.folder),
    ]);
    this.held = tree;
    for (const path of submodules)
      for (const name of (await readdir(join(folder, path)).catch(ignoreMissing)) ?? [])
        await erase(join(folder, path, name));
    await this.pointAt(commit);
  }

  /** Reconnects to a worktree that was made before a restart. */
  async reopen(commit: string, excluded: string[]): Promise<void> {
    const isKnown = existsSync(this.index);
    this.excluded = excluded;
    await mkdir(this.stateFolder, { recursive: true });
    await erase(`${this.index}.lock`);
    if (await this.own.exists()) await this.own.connect();
    else if (!isKnown && statOf(this.own.folder)?.isFile()) await this.unlink(commit);
    else return;
    await this.exclude(excluded);
  }

  async scan(scope: Scope): Promise<Scan> {
    const { submodules } = await this.hold(scope.tracked);
    this.held = undefined;
    const scan = await scanFiles({ git: this.git, usersFolder: this.origin.git.folder, submodules }, scope);
    this.held = scan.tree;
    return scan;
  }

  /**
   * Makes `git status` and `git diff` in the worktree show what differs from `commit`, without changing any file.
   * `content` is what the files hold now. Its new files and moved submodules are staged, because git might otherwise
   * ignore them.
   */
  async pointAt(commit: string, content = commit): Promise<void> {
    const { tree } = await this.hold(commit);
    if (!(await this.own.exists())) {
      await this.own.create(commit);
      await this.exclude(this.excluded);
    }
    const changes = content === commit ? [] : await changedEntries(this.git, { from: tree, to: content });
    const staged = changes.flatMap(({ before, after }) => (after && (!before || isSubmodule(after)) ? after : []));
    await this.own.pointAt(commit, this.index, async (copy) => staged.length > 0 && indexOf(this.git, copy, staged));
  }

  /** Called after work has been handed in as `commit`, so that a later `git reset --hard` cannot undo that work. */
  async startFrom(commit: string): Promise<void> {
    await this.pointAt(commit);
    await this.own.forgetHistory(commit);
  }

  /** Whether the member has staged, committed, stashed or checked out anything since it was pointed at `commit`. */
  async hasUsedGit(commit: string): Promise<boolean> {
    const [head, setAside, staged] = await Promise.all([
      readHead(this.own.folder),
      this.setAside(),
      stagedSince(this.git, commit),
    ]);
    return head !== commit || setAside.length + staged.length > 0;
  }

  async setAside(): Promise<SetAside[]> {
    return this.history.setAside(await this.own.borrowedRefs());
  }

  /** Makes the member's git ignore these paths, as Muster's git does. */
  exclude(paths: string[]): Promise<void> {
    this.excluded = paths;
    return this.own.ignore(rulesExcluding(paths));
  }

  /** Whether its repository is gone, or all the files of `commit` are and the member has not staged their deletion. */
  async isLost(commit: string): Promise<boolean> {
    if (!(await this.own.exists())) return true;
    const { visible } = await this.outlineOf(commit);
    const isMany = visible.length > 1 || visible.some(({ isFolder }) => isFolder);
    if (!isMany || visible.some(({ path }) => statOf(locate(this.folder, path)))) return false;
    return (await stagedSince(this.git, commit)).every(({ after }) => after);
  }

  /** Notes the time, for `changedSinceMark`. */
  mark(): Promise<void> {
    return writeFile(join(this.stateFolder, 'mark'), `${new Date().toISOString()}\n`);
  }

  /** The files under `paths` that have changed since the mark, and that the latest scan has left out though no rule ignores them. */
  async changedSinceMark(paths: string[]): Promise<string[]> {
    const since = statOf(join(this.stateFolder, 'mark'))?.mtimeNs;
    if (since === undefined || paths.length === 0) return [];
    const { output } = await this.git.run(['ls-files', '-z', '-o', '--exclude-standard', '--', ...paths]);
    return rawPathsOf(output)
      .filter((path) => (statOf(locate(this.folder, path))?.ctimeNs ?? since) > since)
      .map(readable);
  }

  async treeOf(commit: string): Promise<string> {
    return (await this.outlineOf(commit)).tree;
  }

  /** Git exits with 1 if it has left a file behind. On Windows it cannot remove a file named `nul`, but Node can. */
  private async removeUntracked(): Promise<void> {
    if ((await this.git.run(['clean', '-ffdxq'], { expect: [1] })).code === 0) return;
    for (const path of await this.git.list(['ls-files', '-z', '-o', '--directory']))
      await erase(join(this.folder, path.replace(/\/$/, '')));
    await this.git.run(['clean', '-ffdxq']);
  }

  private async outlineOf(commit: string): Promise<Outline> {
    if (this.outline?.commit === commit) return this.outline;
    const { git, origin } = this;
    const list = async (...args: string[]): Promise<{ mode: string; path: RawPath }[]> =>
      rawPathsOf((await git.run(['ls-tree', '-z', ...args])).output).map((entry) => ({
        mode: entry.slice(0, entry.indexOf(' ')),
        path: entry.slice(entry.indexOf('\t') + 1),
      }));
    const [tree, folders, top] = await Promise.all([
      treeOf(git, commit),
      list('-r', '-d', commit),
      list(commit, '--', origin.prefix || '.'),
    ]);
    const submodules = folders.filter(isSubmodule).map(({ path }) => readable(path));
    const visible = top
      .filter(({ path }) => !basename(path).startsWith('.'))
      .map(({ mode, path }) => ({ path, isFolder: mode === '040000' }));
    return (this.outline = { commit, tree, submodules, visible });
  }

  /** Makes the files of `commit` the tracked ones. */
  async hold(commit: string): Promise<Outline> {
    const outline = await this.outlineOf(commit);
    if (this.held !== outline.tree) await this.git.run(['read-tree', '--reset', commit]);
    this.held = outline.tree;
    return outline;
  }

  /** Format 1 had linked worktrees, which keep their HEAD and index in the user's repository. */
  private async unlink(commit: string): Promise<void> {
    const { git, commonFolder } = this.origin;
    const name = basename((await readFile(this.own.folder, 'utf8')).trim());
    const head = await git.line(['rev-parse', '-q', '--verify', `worktrees/${name}/HEAD`], { expect: [1] });
    const index = join(commonFolder, 'worktrees', name, 'index');
    await this.hold(commit);
    await this.own.create(commit);
    await this.own.pointAt(head || commit, existsSync(index) ? index : this.index);
  }
}

export async function removeWorktree({ git }: Repository, folder: string): Promise<void> {
  await erase(folder);
  await erase(stateFolderOf(folder));
  // For a linked worktree of format 1. Git exits with 128 for any other folder.
  await git.run(['worktree', 'remove', '--force', '--force', folder], { expect: [128] });
}
