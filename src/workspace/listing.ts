import { existsSync } from 'node:fs';
import { readdir, stat } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { withGitWalk, type GitWalk } from './git-walk';
import { endsInTime } from './pattern-timeout';
import { relativePath } from './paths';
import { ignoreMissing, WorkspaceError } from './workspace';

/** The number of paths that are matched within one timeout. */
const GLOB_BATCH = 10_000;

export interface Scope {
  /** The `.gitignore` files in this folder and below it apply. */
  root: string;
  /** The real path of a folder or a file inside `root`. */
  start: string;
  /** The member's folder. */
  cwd: string;
  glob?: string;
  signal: AbortSignal;
}

/**
 * Lists the files in the scope, sorted and relative to its `cwd`, without those that `.gitignore` files leave out.
 * Links are not followed. With `patterns`, which are Perl expressions, it also leaves out most of the files that match
 * none of them.
 */
export async function findFiles({ root, start, cwd, glob, signal }: Scope, patterns?: string[]): Promise<string[]> {
  const stats = await stat(start).catch(ignoreMissing);
  const shown = relativePath(cwd, start);
  if (!stats) throw new WorkspaceError('NOT_FOUND', `There is no ${shown}. Leave path out to look everywhere.`);
  if (!stats.isDirectory()) return [shown];

  const found = await withGitWalk(signal, async (git) => {
    const above = repositoryAround(start, root);
    // A folder that is asked for by name is looked into even if it is ignored.
    const top = start !== above && (await isIgnored(git, above, start)) ? start : above;
    const folder = relativePath(top, start);
    const paths = (patterns && (await grep(git, top, folder, patterns))) ?? (await list(git, top, folder));
    return folder ? paths?.map((path) => path.slice(folder.length + 1)) : paths;
  });
  const paths = found ?? (await listWithoutGit(start, signal));
  const prefix = shown && `${shown}/`;
  return (glob ? await thoseThatFit(glob, paths, prefix) : paths).map((path) => prefix + path);
}

const repositoryAround = (folder: string, root: string): string =>
  folder.length <= root.length || existsSync(join(folder, '.git')) ? folder : repositoryAround(dirname(folder), root);

const pathspec = (folder: string): string[] => (folder ? ['--', `:(literal)${folder}`] : []);

async function isIgnored(git: GitWalk, root: string, folder: string): Promise<boolean> {
  const path = `${relativePath(root, folder)}/`;
  const args = ['ls-files', '-z', '--others', '--ignored', '--directory', '--exclude-standard'];
  const ignored = await git(root, [...args, ...pathspec(path)]);
  // Git gives up on a path that is inside an ignored folder.
  return ignored?.some((one) => path.startsWith(one)) ?? true;
}

/** Returns `undefined` if git cannot parse a pattern, or was built without PCRE. */
function grep(git: GitWalk, top: string, folder: string, patterns: string[]): Promise<string[] | undefined> {
  const args = ['grep', '--no-index', '--exclude-standard', '-z', '--files-with-matches', '--text', '--perl-regexp'];
  const anyOf = patterns.flatMap((pattern) => ['-e', pattern]);
  // Unless they are in brackets, git first tries patterns on a whole file, where `(?!\s)` would see the line's end.
  const looksAround = patterns.some((pattern) => /\(\?<?!/.test(pattern));
  return git(top, [...args, ...(looksAround ? ['(', ...anyOf, ')'] : anyOf), ...pathspec(folder)]);
}

async function list(git: GitWalk, top: string, folder = ''): Promise<string[] | undefined> {
  const paths = await git(top, ['ls-files', '-z', '--others', '--exclude-standard', ...pathspec(folder)]);
  // Git names a repository inside the folder, such as a submodule, and does not enter it.
  if (!paths?.some((path) => path.endsWith('/'))) return paths;
  const parts: string[][] = [];
  for (const path of paths)
    parts.push(path.endsWith('/') ? ((await list(git, join(top, path))) ?? []).map((inner) => path + inner) : [path]);
  return parts.flat();
}

async function listWithoutGit(folder: string, signal: AbortSignal): Promise<string[]> {
  signal.throwIfAborted();
  const parts: string[][] = [];
  for (const entry of await readdir(folder, { withFileTypes: true }).catch(() => [])) {
    const { name } = entry;
    if (!entry.isDirectory()) parts.push([name]);
    else if (name !== '.git' && name !== 'node_modules')
      parts.push((await listWithoutGit(join(folder, name), signal)).map((inner) => `${name}/${inner}`));
  }
  return parts.flat().sort();
}

/** As in .gitignore, a pattern with no slash fits at any depth, and a folder stands for its files. It may include `prefix`. */
async function thoseThatFit(glob: string, paths: string[], prefix: string): Promise<string[]> {
  const { picomatch } = await import('./libraries.lazy');
  const pattern = glob.replace(/\/$/, '').replace(/^\.$/, '') || '**';
  const anchored = pattern.includes('/') ? pattern.replace(/^\.?\//, '') || '**' : `**/${pattern}`;
  // Parentheses are common in the names of folders, and would be read as a group.
  const literal = anchored.replace(/(?<![\\!?*+@])\(([^()|]*)\)/g, '\\($1\\)');
  // Picomatch's own matcher takes three times as long as its expressions.
  const expressions = [literal, `${literal}/**`].map((one) => picomatch.makeRe(one, { dot: true }));
  const fits = (path: string): boolean => path === anchored || expressions.some((one) => one.test(path));
  const fitting: string[] = [];
  for (let first = 0; first < paths.length; first += GLOB_BATCH) {
    const batch = paths.slice(first, first + GLOB_BATCH);
    if (!endsInTime(() => fitting.push(...batch.filter((path) => fits(path) || (prefix && fits(prefix + path))))))
      throw new WorkspaceError('LIMIT', 'The glob is too slow. Use fewer wildcards.');
  }
  return fitting;
}
