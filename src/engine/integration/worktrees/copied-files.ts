// Implements `muster.copyFiles`. It copies ignored files from the user's folder into a worktree, and rewrites links and
// paths in them so that none points back to the user's folder.
import { isUtf8 } from 'node:buffer';
import { constants, existsSync, type Stats } from 'node:fs';
import {
  copyFile,
  lstat,
  mkdir,
  readdir,
  readFile,
  readlink,
  realpath,
  rm,
  stat,
  symlink,
  writeFile,
} from 'node:fs/promises';
import { dirname, join, posix, relative, resolve } from 'node:path';
import type { Repository } from '../../../git/repository';
import { ignoredIn } from '../../../git/untracked';
import { isInside, realTarget } from '../../../workspace/paths';
import { ignoreMissing } from '../../../workspace/workspace';
import { mayHoldPaths, movePaths, withQuotedPaths } from './installed-paths';

const MAX_SCRIPT_BYTES = 2 ** 20;

/** Pairs of a folder and its counterpart ("twin") in the worktree. The first pair that contains a path is used. */
type Twins = [original: string, twin: string][];

function twinOf(path: string, twins: Twins): string | undefined {
  const [original, twin] = twins.find(([folder]) => isInside(folder, path)) ?? [];
  return original && twin && join(twin, relative(original, path));
}

/** A link into the user's folder is redirected to the same place in the worktree. Any other link keeps its target. */
async function copyLink(link: string, copy: string, twins: Twins): Promise<void> {
  const named = resolve(dirname(link), await readlink(link));
  // The link may name the user's folder by way of another link, or lead back into it from outside.
  const real = await realpath(link).catch(() => named);
  const twin = twinOf(named, twins) ?? twinOf(real, twins);
  const isFolder = (await stat(link).catch(() => undefined))?.isDirectory();
  // On Windows, a junction is the only kind of link that needs no special privilege.
  await symlink(twin ? relative(dirname(copy), twin) || '.' : named, copy, isFolder ? 'junction' : 'file');
}

async function copyContent(file: string, copy: string, { size, mode }: Stats, twins: Twins): Promise<void> {
  const bytes = mayHoldPaths(file) && size <= MAX_SCRIPT_BYTES ? await readFile(file) : undefined;
  const text = bytes && isUtf8(bytes) && !bytes.includes(0) ? bytes.toString() : '';
  const moved = twins.reduce((result, [original, twin]) => movePaths(result, original, twin), text);
  if (moved === text) await copyFile(file, copy, constants.COPYFILE_FICLONE);
  else await writeFile(copy, withQuotedPaths(moved), { mode });
}

/** A copy that a member has edited stays until the user edits the original. Nothing is written through a link. */
async function copyEntry(original: string, copy: string, twins: Twins): Promise<void> {
  const [source, target] = await Promise.all([original, copy].map((path) => lstat(path).catch(ignoreMissing)));
  if (!source) return;
  if (!(source.isDirectory() && target?.isDirectory())) {
    if (target && source.ctimeMs <= target.mtimeMs) return;
    if (target) await rm(copy, { recursive: true });
    if (source.isSymbolicLink()) return copyLink(original, copy, twins);
    if (source.isFile()) return copyContent(original, copy, source, twins);
    if (!source.isDirectory()) return;
    await mkdir(copy, { mode: source.mode | 0o700 });
  }
  await Promise.all((await readdir(original)).map((name) => copyEntry(join(original, name), join(copy, name), twins)));
}

/** Copies what fits `patterns` and gives its paths. Only what git ignores needs copying. */
export async function copyFiles(
  { git, prefix }: Pick<Repository, 'git' | 'prefix'>,
  worktree: string,
  patterns: string[],
): Promise<string[]> {
  const wanted = patterns.map((pattern) => posix.join(prefix, pattern.trim().replaceAll('\\', '/')).replace(/\/$/, ''));
  const ignored = await ignoredIn(git);
  const { picomatch } = await import('../../../workspace/libraries.lazy');
  const fits = picomatch(wanted, { dot: true });
  const paths = [
    ...ignored.filter((path) => wanted.includes(path) || fits(path)),
    ...wanted.filter(
      (path) => ignored.some((folder) => path.startsWith(`${folder}/`)) && existsSync(join(git.folder, path)),
    ),
  ];
  const isProjectFile = (file: string): boolean =>
    isInside(git.folder, file) && !ignored.some((path) => isInside(join(git.folder, path), file));

  for (const path of paths) {
    const [named, copy] = [join(git.folder, path), join(worktree, path)];
    if (!isInside(worktree, await realTarget(dirname(copy)))) continue;
    // If the path itself is a link, copy its target, unless that is a project file, which the worktree already has.
    const real = await realpath(named).catch(() => named);
    const original = isProjectFile(real) ? named : real;
    await mkdir(dirname(copy), { recursive: true });
    await copyEntry(original, copy, [
      [original, copy],
      [git.folder, worktree],
    ]);
  }
  return paths;
}
