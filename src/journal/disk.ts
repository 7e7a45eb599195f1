import { open, type FileHandle } from 'node:fs/promises';

export type OpenFile = Pick<FileHandle, 'appendFile' | 'datasync' | 'close'>;

/** Every operation that durability rests on, so that a test can make each of them fail. */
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

export const realDisk: Disk = {
  create: (file) => open(file, 'ax', 0o600),
  // Windows flushes only a handle that may write, and cannot open a folder at all.
  syncFile: (file) => sync(file, 'r+'),
  syncFolder: (folder) => (process.platform === 'win32' ? Promise.resolve() : sync(folder, 'r')),
};
