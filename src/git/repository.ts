// Finds the workspace's repository, and checks that Muster can use it.
import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { Git, GitError } from './git';
import { ignoredIn } from './untracked';

export interface Repository {
  /** Runs at the top of the user's working tree. */
  git: Git;
  /** The path of the workspace folder from the top. It is empty or ends in `/`. */
  prefix: string;
  gitFolder: string;
  /** Has the objects and refs. It differs from `gitFolder` if the workspace is a linked worktree. */
  commonFolder: string;
}

/** `merge-tree --write-tree` came with this release. */
const OLDEST = [2, 38] as const;

const UNDER_WAY = {
  'rebase-merge': 'A rebase',
  'rebase-apply': 'A rebase',
  MERGE_HEAD: 'A merge',
  CHERRY_PICK_HEAD: 'A cherry-pick',
  REVERT_HEAD: 'A revert',
};

/** Does not run git, so it recognises a repository even if git is not installed. */
export const isInRepository = (folder: string): boolean =>
  existsSync(join(folder, '.git')) || (dirname(folder) !== folder && isInRepository(dirname(folder)));

export async function openRepository(folder: string): Promise<Repository> {
  const here = new Git(folder);
  const version = await here.line(['version']);
  const [major = 0, minor = 0] = (/(\d+)\.(\d+)/.exec(version) ?? []).slice(1).map(Number);
  if (major < OLDEST[0] || (major === OLDEST[0] && minor < OLDEST[1]))
    throw new GitError(`Worktrees need git ${OLDEST.join('.')} or later, and this is ${version}. Update git.`);
  if (!isInRepository(folder)) throw new GitError(`${folder} is not in a git repository. Run "git init" there.`);

  const git = new Git(resolve(await here.line(['rev-parse', '--show-toplevel'])));
  const prefix = await here.line(['rev-parse', '--show-prefix']);
  if (prefix && git.folder === homedir())
    throw new GitError(`The repository around ${folder} is your whole home folder. Run "git init" in the project.`);
  if (prefix && (await ignoredIn(git)).some((ignored) => prefix.startsWith(`${ignored}/`)))
    throw new GitError(`The repository at ${git.folder} ignores ${prefix}. Run "git init" in that folder.`);
  const folders = await git.line(['rev-parse', '--path-format=absolute', '--git-dir', '--git-common-dir']);
  const [gitFolder = '', commonFolder = ''] = folders.split('\n');
  return { git, prefix, gitFolder, commonFolder };
}

/**
 * Throws during a rebase, a merge or the like, and if conflicts are unresolved, because the files are then half
 * changed.
 */
export async function checkAtRest(git: Git): Promise<void> {
  const gitFolder = await git.line(['rev-parse', '--absolute-git-dir']);
  for (const [mark, what] of Object.entries(UNDER_WAY)) {
    if (existsSync(join(gitFolder, mark)))
      throw new GitError(`${what} is in progress in ${git.folder}. Finish or abort it.`);
  }
  if ((await git.list(['ls-files', '-z', '--unmerged'])).length > 0)
    throw new GitError(`${git.folder} has unresolved conflicts. Resolve them.`);
}

/** `undefined` before the first commit. */
export const headOf = async (git: Git): Promise<string | undefined> =>
  (await git.line(['rev-parse', '-q', '--verify', 'HEAD^{commit}'], { expect: [1] })) || undefined;
