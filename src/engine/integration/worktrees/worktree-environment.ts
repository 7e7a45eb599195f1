// The variables of every command in a worktree. They keep it from running the user's code or another worktree's build.
import { existsSync } from 'node:fs';
import { readFile, realpath } from 'node:fs/promises';
import { homedir } from 'node:os';
import { delimiter, dirname, isAbsolute, join, relative, resolve } from 'node:path';
import type { Repository } from '../../../git/repository';
import { stateFolderOf } from '../../../git/worktrees/worktree-files';
import type { Worktree } from '../../../team/model/state';
import { commandEnvironment } from '../../../workspace/command';
import { isInside } from '../../../workspace/paths';
import { installImportHook } from './python-environments';

type Variables = Record<string, string>;

/**
 * Variables that say where programs look for code. They point into the worktree even before a setup or a build has
 * created the path there.
 */
const CODE_PATHS = /^(PYTHONPATH|MYPYPATH|NODE_PATH|CLASSPATH|(DY)?LD_LIBRARY_PATH|PERL5LIB|RUBYLIB)$/i;
/** These say where the user or the editor is, and not where the project is. */
const NOT_THE_PROJECTS = /^(HOME|USERPROFILE|(OLD)?PWD|_|GIT_.*)$/i;

/** Folders for what is built from one checkout: the variables that name each, and its key in Cargo's configuration. */
const BUILD_FOLDERS = [
  { variable: 'CARGO_TARGET_DIR', alias: 'CARGO_BUILD_TARGET_DIR', cargoKey: 'target-dir' },
  { variable: 'CARGO_BUILD_BUILD_DIR', cargoKey: 'build-dir' },
  { variable: 'UV_PROJECT_ENVIRONMENT' },
];

/** The same path in the worktree, or `undefined` if `path` is not in the repository. */
async function twinOf(path: string, repository: string, worktree: string): Promise<string | undefined> {
  if (!isAbsolute(path)) return undefined;
  const real = isInside(repository, path) ? path : await realpath(path).catch(() => path);
  return isInside(repository, real) ? join(worktree, relative(repository, real)) : undefined;
}

/** The paths that replace `path` in the variable `name`. */
function replacementsOf(name: string, path: string, twin: string): string[] {
  if (existsSync(twin) || CODE_PATHS.test(name)) return [twin];
  if (name.toUpperCase() !== 'PATH') return [path];
  // Tools that the user keeps in an ignored folder are still found. But node_modules/.bin leads to the user's code.
  return twin.includes('node_modules') ? [twin] : [twin, path];
}

async function movedVariables(inherited: NodeJS.ProcessEnv, repository: string, worktree: string): Promise<Variables> {
  const moved = Object.entries(inherited).map(async ([name, value = '']): Promise<[string, string][]> => {
    if (NOT_THE_PROJECTS.test(name)) return [];
    const paths = value.split(delimiter).map(async (path) => {
      const twin = await twinOf(path, repository, worktree);
      return twin === undefined ? [path] : replacementsOf(name, path, twin);
    });
    const changed = (await Promise.all(paths)).flat().join(delimiter);
    return changed === value ? [] : [[name, changed]];
  });
  return Object.fromEntries((await Promise.all(moved)).flat());
}

const upFrom = (folder: string): string[] =>
  dirname(folder) === folder ? [folder] : [folder, ...upFrom(dirname(folder))];

/** The folder that Cargo's configuration gives for `key`, to a command in `root`. The nearest file counts. */
async function cargoFolder(
  key: string,
  root: string,
  cargoHome = join(homedir(), '.cargo'),
): Promise<string | undefined> {
  const setting = new RegExp(`^[^#\\n]*\\b${key}["']?\\s*=\\s*["'](.+?)["']`, 'm');
  for (const folder of [...upFrom(root).map((parent) => join(parent, '.cargo')), cargoHome]) {
    for (const name of ['config', 'config.toml']) {
      const value = setting.exec(await readFile(join(folder, name), 'utf8').catch(() => ''))?.[1];
      if (value) return resolve(dirname(folder), value);
    }
  }
  return undefined;
}

/**
 * Gives the worktree its own build folders. Cargo decides what to rebuild from file times, so with a shared folder it
 * would run another checkout's tests.
 */
async function ownBuildFolders(
  inherited: NodeJS.ProcessEnv,
  repository: string,
  worktree: string,
  root: string,
): Promise<Variables> {
  const own: Variables = {};
  for (const { variable, alias = variable, cargoKey } of BUILD_FOLDERS) {
    const given =
      inherited[variable] ??
      inherited[alias] ??
      (cargoKey && (await cargoFolder(cargoKey, root, inherited.CARGO_HOME)));
    if (!given || isInside(worktree, resolve(root, given))) continue;
    own[variable] =
      (await twinOf(given, repository, worktree)) ?? join(stateFolderOf(worktree), variable.toLowerCase());
  }
  return own;
}

/** What is added to the editor's own variables. */
export async function worktreeEnvironment({ git, prefix }: Repository, { folder, port }: Worktree): Promise<Variables> {
  const inherited = commandEnvironment();
  const [moved, buildFolders, importHook] = await Promise.all([
    movedVariables(inherited, git.folder, folder),
    ownBuildFolders(inherited, git.folder, folder, resolve(folder, prefix)),
    installImportHook(folder),
  ]);
  return {
    ...moved,
    ...buildFolders,
    PYTHONPATH: [importHook, moved.PYTHONPATH ?? inherited.PYTHONPATH].filter(Boolean).join(delimiter),
    MUSTER_REPOSITORY: git.folder,
    MUSTER_WORKTREE: folder,
    MUSTER_PORT: String(port),
  };
}
