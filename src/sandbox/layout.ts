// What a policy means for the file system: the paths that a command can write, and those that it cannot read.
import { existsSync } from 'node:fs';
import { mkdir, realpath } from 'node:fs/promises';
import { dirname, join, resolve } from 'node:path';
import { openRepository } from '../git/repository';
import { settingsPathsOf } from '../git/worktrees/private-repository';
import { stateFolderOf } from '../git/worktrees/worktree-files';
import { realTarget } from '../workspace/paths';
import { cacheFolder, cacheVariables } from './caches';
import { ignoredFolders } from './ignored-folders';
import { holdsTokens, readSettingsFiles } from './package-settings';
import type { Layout, Policy } from './port';
import { secretPlaces } from './secrets';
import type { SandboxSurroundings } from './surroundings';

/**
 * Build folders in the worktree's state folder. They are for a user whose variables would make all checkouts build in
 * one place.
 */
const BUILD_FOLDERS = ['cargo_target_dir', 'cargo_build_build_dir', 'uv_project_environment'];

/** These stay readable, although the folders that contain them are hidden. */
const HARMLESS = ['.claude/skills', '.claude/shell-snapshots', '.codex/skills'];

const wholePath = (path: string, home: string): string => resolve(home, path.replace(/^~(\/|$)/, ''));

/** A mount needs the place that a link leads to. */
export const realPaths = (paths: string[]): Promise<string[]> =>
  Promise.all(paths.map((path) => realTarget(path).catch(() => path)));

export async function layoutOf(around: SandboxSurroundings, policy: Policy): Promise<Layout> {
  const { root, home } = around.workspace;
  const { writable, allowed = {} } = policy;
  const worktree = await realpath(policy.worktree);
  const listed = (paths: string[] = []): Promise<string[]> => realPaths(paths.map((path) => wholePath(path, home)));
  const [alsoWrite, alsoRead] = await Promise.all([listed(allowed.write), listed(allowed.read)]);

  const cache = await realTarget(cacheFolder(around, policy.caches));
  const output = await realTarget(join(around.worktreeFolder(), 'output'));
  const own = [cache, ...BUILD_FOLDERS.map((name) => join(stateFolderOf(worktree), name))];
  const newFolders = alsoWrite.filter((_, at) => allowed.write?.[at]?.endsWith('/'));
  for (const folder of [...own, output, ...newFolders]) await mkdir(folder, { recursive: true, mode: 0o700 });
  const inWorktree = writable ? [worktree] : await ignoredFolders(await openRepository(root), worktree);

  const withTokens = (await readSettingsFiles(home, process.env)).filter(holdsTokens).map(({ path }) => path);
  const secret = await realPaths([...secretPlaces(home, process.env), ...withTokens]);
  const isLifted = (place: string): boolean => [...alsoRead, ...alsoWrite].includes(place);
  const hidden = [...secret.filter((place) => !isLifted(place)), ...(await realPaths(await around.ownFolders()))];
  const needed = await realPaths([
    ...[root, worktree, stateFolderOf(worktree), output],
    ...HARMLESS.map((path) => join(home, path)),
    // A Node.js from conda does not start without the libraries beside it.
    ...[around.runtime.dist, dirname(around.runtime.node), resolve(around.runtime.node, '../../lib')],
  ]);

  return {
    write: [...inWorktree, ...own, ...alsoWrite],
    readOnly: writable ? settingsPathsOf(worktree).filter((path) => existsSync(path)) : [],
    hidden: [...new Set(hidden)].filter((place) => existsSync(place)),
    readable: [...needed, ...alsoRead].filter((path) => !hidden.includes(path) && existsSync(path)),
    env: cacheVariables(cache),
  };
}
