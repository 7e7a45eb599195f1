// A sandboxed command can replace a folder with a link after a file tool has checked its path. So the tool opens the
// file first, and then asks the system where the open file is. Only Linux can answer that. On other systems the tool
// checks the path once more, which leaves a short gap.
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
  throw new WorkspaceError(
    'NOT_ALLOWED',
    'The path now goes through a symbolic link. Check where it leads, then try again.',
  );
}

/** Reads `file`, which must be a real path. Throws if the path now goes through a link. */
export async function readRealFile(file: string): Promise<Buffer> {
  // The read must not block if the file has been replaced with a named pipe.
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
