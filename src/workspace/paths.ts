// Keeps paths inside the workspace, even where a link leads out of it.
import { lstat, readlink, realpath, stat } from 'node:fs/promises';
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from 'node:path';
import { explainFailure } from './failures';
import { ignoreMissing, WorkspaceError } from './workspace';

/** Dangling links can form a circle that the system reports only as a missing file. */
const MAX_LINKS = 40;

export interface Place {
  /** The real, absolute path. */
  file: string;
  /** The same path, relative to the workspace and with `/` as its separator. */
  path: string;
}

export const relativePath = (from: string, to: string): string => relative(from, to).split(sep).join('/');

export function isInside(root: string, file: string): boolean {
  const path = relativePath(root, file);
  return path !== '..' && !path.startsWith('../') && !isAbsolute(path);
}

/** Where a write to `file` would land: like `realpath`, but the file and its folders need not exist. */
export async function realTarget(file: string, links = 0): Promise<string> {
  const real = await realpath(file).catch(ignoreMissing);
  if (real !== undefined || dirname(file) === file) return real ?? file;
  if (links > MAX_LINKS) throw Object.assign(new Error('too many links'), { code: 'ELOOP' });
  const folder = await realTarget(dirname(file), links);
  const last = join(folder, basename(file));
  const isLink = (await lstat(last).catch(ignoreMissing))?.isSymbolicLink();
  return isLink ? realTarget(resolve(folder, await readlink(last)), links + 1) : last;
}

/** The absolute path, with no link followed. */
export const asWritten = (root: string, cwd: string, written: string): string =>
  resolve(root, cwd, written.replaceAll('\\', '/'));

/** With `linkItself`, a path that names a link means the link, as it does when moving or deleting. */
export async function locate(root: string, cwd: string, written: string, { linkItself = false } = {}): Promise<Place> {
  const asked = asWritten(root, cwd, written);
  const real = await realTarget(linkItself ? dirname(asked) : asked).catch(explainFailure(`reach ${written}`));
  const file = linkItself ? join(real, basename(asked)) : real;
  if (isInside(root, file)) return { file, path: relativePath(root, file) };
  const how = isInside(root, asked) ? 'leads out of the workspace through a link' : 'is outside the workspace';
  throw new WorkspaceError('NOT_ALLOWED', `${JSON.stringify(written)} ${how}. Use a relative path inside it.`);
}

/** Whether `word`, read as a path, appears to be inside `root` but leads out of it through a link. */
export async function leadsOut(root: string, cwd: string, word: string): Promise<boolean> {
  const asked = resolve(cwd, word);
  return isInside(root, asked) && !isInside(root, await realpath(asked).catch(() => asked));
}

export async function locateFolder(root: string, written: string): Promise<Place> {
  const place = await locate(root, '', written);
  if ((await stat(place.file).catch(ignoreMissing))?.isDirectory()) return place;
  throw new WorkspaceError(
    'NOT_FOUND',
    `${JSON.stringify(written)} is not a folder in the workspace. Name one that exists.`,
  );
}
