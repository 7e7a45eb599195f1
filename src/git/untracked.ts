// The files of a folder that git does not track.
import type { Git } from './git';

/**
 * A link with one of these names would escape the usual ignore rule, which ends in a slash and so matches only folders.
 */
const NEVER_ADDED = ['node_modules', '.venv'];

export const isNeverAdded = (path: string): boolean => path.split('/').some((name) => NEVER_ADDED.includes(name));

/** Rules that make git pass over dependencies, and over `paths` taken literally. */
export const rulesExcluding = (paths: string[]): string[] => [
  ...NEVER_ADDED,
  ...paths.map((path) => `/${path.replace(/[^\w/]/gu, '\\$&')}`),
];

/** The same rules, as options for git. */
export const excluding = (paths: string[]): string[] => rulesExcluding(paths).map((rule) => `--exclude=${rule}`);

const othersIn = async (git: Git, ...options: string[]): Promise<string[]> =>
  (await git.list(['ls-files', '-z', '-o', '--exclude-standard', ...options])).map((path) => path.replace(/\/$/, ''));

/** More paths than this would not fit into a command line on every system. */
const MAX_LISTED = 200;

/**
 * The untracked files that git does not ignore and `tree` does not hold. If there are many, a whole folder becomes one
 * entry.
 */
export async function addedSince(git: Git, tree: string, excluded: string[]): Promise<string[]> {
  const held = await git.list(['ls-tree', '-r', '-t', '-z', '--name-only', tree]).then((paths) => new Set(paths));
  const added = async (...options: string[]): Promise<string[]> =>
    (await othersIn(git, ...excluding(excluded), ...options)).filter((path) => !held.has(path));
  const files = await added();
  if (files.length <= MAX_LISTED) return files;
  const entries = await added('--directory', '--no-empty-directory');
  return [...entries, ...files.filter((file) => !entries.some((entry) => `${file}/`.startsWith(`${entry}/`)))];
}

/** The paths that no snapshot holds: dependencies, and the files that git ignores. A whole folder is one entry. */
export const ignoredIn = (git: Git): Promise<string[]> => othersIn(git, '--directory', '--ignored', ...excluding([]));

/** Whether a snapshot would leave a file out because it is ignored, excluded or a dependency. */
export const isIgnored = async (git: Git, path: string, excluded: string[]): Promise<boolean> =>
  (await othersIn(git, '--ignored', ...excluding(excluded), '--', path)).length > 0;
