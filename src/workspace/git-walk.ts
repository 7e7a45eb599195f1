// Uses git to list and search any folder quickly, with its `.gitignore` files applied. Git is given an empty repository
// of Muster's own, because the folder may have none, and because a member could put settings into a worktree's
// repository that make git run a program.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdir, mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { gitProgram } from '../platform/programs';
import { system } from '../platform/traits';
import { retryWhileHeld } from './held-files';

const CONFIG = ['core.fsmonitor=false', 'core.longpaths=true', 'color.grep=false'].flatMap((one) => ['-c', one]);
/** In any other locale, git's patterns match bytes and not characters. */
const LOCALE = system.utf8Locale;
const GIT = gitProgram();

/**
 * Returns the paths that a git command prints with `-z`, or `undefined` if git is not installed or the command fails.
 */
export type GitWalk = (folder: string, args: string[]) => Promise<string[] | undefined>;

export async function withGitWalk<T>(signal: AbortSignal, use: (git: GitWalk) => Promise<T>): Promise<T> {
  const repository = await mkdtemp(join(tmpdir(), 'muster-walk-'));
  const inherited = Object.entries(process.env).filter(([name]) => !/^GIT_(?!CONFIG_|EXEC_PATH)/.test(name));

  const git: GitWalk = async (folder, args) => {
    const child = spawn(GIT, [...CONFIG, '-C', folder, ...args], {
      env: { ...Object.fromEntries(inherited), GIT_DIR: repository, GIT_WORK_TREE: folder, LC_ALL: LOCALE },
      stdio: ['ignore', 'pipe', 'ignore'],
      windowsHide: true,
      signal,
    });
    const output = await Promise.all([text(child.stdout), once(child, 'close')]).then(
      ([all]) => all,
      () => '',
    );
    signal.throwIfAborted();
    // Exit code 1 means that git found nothing.
    return child.exitCode === 0 || child.exitCode === 1 ? output.split('\0').slice(0, -1) : undefined;
  };

  try {
    await Promise.all([
      mkdir(join(repository, 'objects')),
      mkdir(join(repository, 'refs')),
      writeFile(join(repository, 'HEAD'), 'ref: refs/heads/main\n'),
    ]);
    return await use(git);
  } finally {
    await retryWhileHeld(() => rm(repository, { recursive: true, force: true }));
  }
}
