// The files of a folder that git does not track.
import type { Git } from './git';

/** A link by one of these names escapes the usual rule, which ends in a slash. */
const NEVER_ADDED = ['node_modules', '.venv'];

export const isNeverAdded = (path: string): boolean => path.split('/').some((name) => NEVER_ADDED.includes(name));

/** Rules that make git pass over dependencies, and over `paths` taken literally. */
export const rulesExcluding = (paths: string[]): string[] => [
  ...NEVER_ADDED,
  ...paths.map((path) => `/${path.replace(/[^\w/]/gu, '\\$&')}`),
];

/** Those rules as options. */
export const excluding = (paths: string[]): string[] => rulesExcluding(paths).map((rule) => `--exclude=${rule}`);

const othersIn = async (git: Git, ...options: string[]): Promise<string[]> =>
  (await git.list(['ls-files', '-z', '-o', '--exclude-standard', ...options])).map((path) => path.replace(/\/$/, ''));

/** More paths than this would not fit a command line everywhere. */
const MAX_LISTED = 200;

/** What git would offer to add, and `tree` does not hold. Where that is much, whole folders are one entry. */
export async function addedSince(git: Git, tree: string, excluded: string[]): Promise<string[]> {
  const held = await git.list(['ls-tree', '-r', '-t', '-z', '--name-only', tree]).then((paths) => new Set(paths));
  const added = async (...options: string[]): Promise<string[]> =>
    (await othersIn(git, ...excluding(excluded), ...options)).filter((path) => !held.has(path));
  const files = await added();
  if (files.length <= MAX_LISTED) return files;
  const entries = await added('--directory', '--no-empty-directory');
  return [...entries, ...files.filter((file) => !entries.some((entry) => `${file}/`.startsWith(`${entry}/`)))];
}

/** What no snapshot holds: dependencies, and what git ignores. Whole folders are one entry. */
export const ignoredIn = (git: Git): Promise<string[]> => othersIn(git, '--directory', '--ignored', ...excluding([]));

/** Whether a file would be left out of a snapshot for that reason. */
export const isIgnored = async (git: Git, path: string, excluded: string[]): Promise<boolean> =>
  (await othersIn(git, '--ignored', ...excluding(excluded), '--', path)).length > 0;
