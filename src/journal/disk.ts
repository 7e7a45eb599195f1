import { constants, open, type FileHandle } from 'node:fs/promises';
import { system } from '../platform/traits';

export type OpenFile = Pick<FileHandle, 'appendFile' | 'datasync' | 'close'>;

/** Every operation that durability depends on, so that a test can make each of them fail. */
export interface Disk {
  /** Creates a file for appending, readable only by the user. Fails if it exists. */
  create(file: string): Promise<OpenFile>;
  syncFile(file: string): Promise<void>;
  syncFolder(folder: string): Promise<void>;
}

async function sync(path: string, flags: string): Promise<void> {
  const handle = await open(path, flags);
  await handle.sync().finally(() => handle.close());
}

/**
 * On Linux a write with `O_DSYNC` is a write and an `fdatasync`, in one trip to the thread pool instead of two. Elsewhere
 * the flag promises less than a sync does: on macOS it leaves the data in the drive's cache.
 */
async function createSyncing(path: string): Promise<OpenFile> {
  const { O_WRONLY, O_APPEND, O_CREAT, O_EXCL, O_DSYNC } = constants;
  const file = await open(path, O_WRONLY | O_APPEND | O_CREAT | O_EXCL | O_DSYNC, 0o600);
  return { appendFile: (text) => file.appendFile(text), datasync: () => Promise.resolve(), close: () => file.close() };
}

export const realDisk: Disk = {
  create: (file) => (system.syncsOnWrite ? createSyncing(file) : open(file, 'ax', 0o600)),
  // Windows flushes only a handle that may write, and cannot open a folder at all.
  syncFile: (file) => sync(file, 'r+'),
  syncFolder: (folder) => (system.canSyncFolders ? sync(folder, 'r') : Promise.resolve()),
};
