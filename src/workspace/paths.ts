// Keeping paths inside the workspace, also where links lead out of it.
import { lstat, readlink, realpath, stat } from 'node:fs/promises';
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from 'node:path';
import { ignoreMissing, WorkspaceError } from './workspace';

export interface Place {
  /** The real, absolute path. */
  file: string;
  /** The same, relative to the workspace and with `/`. */
  path: string;
}

export const relativePath = (from: string, to: string): string => relative(from, to).split(sep).join('/');

export function isInside(root: string, file: string): boolean {
  const path = relativePath(root, file);
  return path !== '..' && !path.startsWith('../') && !isAbsolute(path);
}

/** Where a write to `file` would land: like `realpath`, but the file and its folders need not exist. */
async function realTarget(file: string): Promise<string> {
  const real = await realpath(file).catch(ignoreMissing);
  if (real !== undefined || dirname(file) === file) return real ?? file;
  const folder = await realTarget(dirname(file));
  const last = join(folder, basename(file));
  const isLink = (await lstat(last).catch(ignoreMissing))?.isSymbolicLink();
  return isLink ? realTarget(resolve(folder, await readlink(last))) : last;
}

/** With `linkItself`, a path that names a link means the link, as it does when moving or deleting. */
export async function locate(root: string, cwd: string, written: string, { linkItself = false } = {}): Promise<Place> {
  const asked = resolve(root, cwd, written.replaceAll('\\', '/'));
  const file = linkItself ? join(await realTarget(dirname(asked)), basename(asked)) : await realTarget(asked);
  if (isInside(root, file)) return { file, path: relativePath(root, file) };
  const how = isInside(root, asked) ? 'leads out of the workspace through a link' : 'is outside the workspace';
  throw new WorkspaceError('NOT_ALLOWED', `${JSON.stringify(written)} ${how}. Use a relative path inside it.`);
}

export async function locateFolder(root: string, written: string): Promise<Place> {
  const place = await locate(root, '', written);
  if ((await stat(place.file).catch(ignoreMissing))?.isDirectory()) return place;
  throw new WorkspaceError(
    'NOT_FOUND',
    `${JSON.stringify(written)} is not a folder in the workspace. Name one that exists.`,
  );
}
