// Handles Python environments that worktrees share with the user. An editable install there has one path for everybody.
// Muster keeps it pointing at the user's folder, and sitecustomize.py redirects it for each command in a worktree.
import { readdir, readFile, realpath } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { stateFolderOf } from '../../../git/worktrees/worktree-files';
import { isInside } from '../../../workspace/paths';
import { replaceFile } from '../../../workspace/replace-file';
import { EDITABLE_INSTALL, movePaths } from './installed-paths';
import sitecustomize from './sitecustomize.py?raw';

const hookFolderOf = (worktree: string): string => join(stateFolderOf(worktree), 'python');
const textOf = (file: string): Promise<string> => readFile(file, 'utf8').catch(() => '');
const namesIn = (folder: string): Promise<string[]> => readdir(folder).catch(() => []);

/** Gives the folder that has to come first on the worktree's PYTHONPATH. */
export async function installImportHook(worktree: string): Promise<string> {
  const file = join(hookFolderOf(worktree), 'sitecustomize.py');
  if ((await textOf(file)) !== sitecustomize) await replaceFile(file, Buffer.from(sitecustomize));
  return dirname(file);
}

/**
 * The shared site-packages folders: those of each Python that has run in the worktree, and those that uv and Poetry
 * install into without running Python.
 */
async function siteFoldersOf(worktree: string): Promise<string[]> {
  const folders = (await textOf(join(hookFolderOf(worktree), 'site-folders'))).split('\n').filter(Boolean);
  for (const home of [process.env.VIRTUAL_ENV, process.env.CONDA_PREFIX]) {
    if (!home) continue;
    const versions = (await namesIn(join(home, 'lib'))).filter((name) => /^(python|pypy)\d/.test(name));
    folders.push(
      ...[...versions.map((name) => join('lib', name)), 'Lib'].map((lib) => join(home, lib, 'site-packages')),
    );
  }
  const real = await Promise.all(folders.map((folder) => realpath(folder).catch(() => undefined)));
  return [...new Set(real)]
    .filter((folder) => folder !== undefined)
    .filter((folder) => !isInside(dirname(worktree), folder));
}

/** After `pip install -e .` in a worktree, points the shared environments back at `repository`. */
export async function restoreEditableInstalls(repository: string, worktree: string): Promise<void> {
  async function restore(file: string): Promise<boolean> {
    const text = await textOf(file);
    const moved = movePaths(text, worktree, repository);
    if (moved !== text) await replaceFile(file, Buffer.from(moved));
    return moved !== text;
  }
  for (const folder of await siteFoldersOf(worktree)) {
    const names = await namesIn(folder);
    const restored = await Promise.all(
      names.filter((name) => EDITABLE_INSTALL.test(name)).map((name) => restore(join(folder, name))),
    );
    if (!restored.includes(true)) continue;
    for (const name of names.filter((one) => one.endsWith('.dist-info')))
      await restore(join(folder, name, 'direct_url.json'));
  }
}
