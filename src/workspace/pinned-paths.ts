// A sandboxed command that runs beside a file tool can put a link in the place of a folder, after the tool has checked
// its path. So the tool opens first, and then asks where it is. Only Linux can say that of an open file. Elsewhere the
// path is looked at once more, which leaves a moment's gap.
import { existsSync } from 'node:fs';
import { constants, mkdir, open, readlink, realpath, type FileHandle } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { system } from '../platform/traits';
import { ignoreMissing, WorkspaceError } from './workspace';

export const OPEN_FILES = '/proc/self/fd';
export const canPin = system.namesOpenFiles && existsSync(OPEN_FILES);

/** A disk that ignores case may spell the same path in another way. */
const plainly = (path: string): string =>
  path
    .replace(/ \(deleted\)$/, '')
    .normalize()
    .toLowerCase();

async function checkIsAt(real: string, handle?: FileHandle): Promise<void> {
  const found = await (handle && canPin ? readlink(`${OPEN_FILES}/${handle.fd}`) : realpath(real));
  if (plainly(found) === plainly(real)) return;
  throw new WorkspaceError('NOT_ALLOWED', 'The path has come to lead through a link. Look at it, then try again.');
}

/** `file` is a real path. It refuses if that leads through a link by now. */
export async function readRealFile(file: string): Promise<Buffer> {
  // A pipe in the file's place must not make it wait.
  const handle = await open(file, constants.O_RDONLY | constants.O_NONBLOCK);
  try {
    await checkIsAt(file, handle);
    return await handle.readFile();
  } finally {
    await handle.close();
  }
}

/** Gives `use` a name for the real path `file` that no link in its folders can redirect. Missing folders are made. */
export async function inRealFolder<T>(file: string, use: (pinned: string) => Promise<T>): Promise<T> {
  const folder = dirname(file);
  if ((await realpath(folder).catch(ignoreMissing)) === undefined)
    await inRealFolder(folder, (pinned) => mkdir(pinned, { recursive: true }));
  const handle = canPin ? await open(folder, constants.O_RDONLY | constants.O_DIRECTORY) : undefined;
  try {
    await checkIsAt(folder, handle);
    return await use(handle ? join(OPEN_FILES, String(handle.fd), basename(file)) : file);
  } finally {
    await handle?.close();
  }
}
