// Where the tests of a read-only member can write: the folders of its worktree that hold nobody's work.
import { lstat, mkdir, realpath } from 'node:fs/promises';
import { join } from 'node:path';
import type { Repository } from '../git/repository';
import { ignoredIn } from '../git/untracked';
import { WorktreeFiles } from '../git/worktrees/worktree-files';

/** A command cannot create these in a read-only worktree, so Muster creates those that git ignores. */
const USUAL = ['build', 'dist', 'out', 'target', 'coverage', '.cache', '.pytest_cache', '.tox'];
/** The number is limited because each folder needs a mount. */
const MAX_FOLDERS = 200;

export async function ignoredFolders(repository: Repository, worktree: string): Promise<string[]> {
  const { git } = new WorktreeFiles(repository, worktree);
  const present = (await ignoredIn(git)).filter((path) => !path.endsWith('__pycache__'));
  const candidates = new Set([...USUAL.map((name) => repository.prefix + name), ...present]);
  const folders: string[] = [];
  for (const path of candidates) {
    const place = join(worktree, path);
    const there = await lstat(place).catch(() => undefined);
    if (!there || (there.isDirectory() && (await realpath(place)) === place)) folders.push(`./${path}/`);
  }
  // `check-ignore` leaves out a folder that holds a tracked file, and a folder that is not itself ignored although all
  // its files are.
  const ignored = await git
    .withEnv({ GIT_LITERAL_PATHSPECS: '0' })
    .list(['check-ignore', '-z', '--stdin'], { input: folders.join('\0'), expect: [1, 128] });
  const places = ignored.slice(0, MAX_FOLDERS).map((path) => join(worktree, path.slice(0, -1)));
  for (const place of places) await mkdir(place, { recursive: true });
  return places;
}
