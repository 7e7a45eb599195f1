// Prepares single files for a write: it keeps each original, and gives each new file the right owner and mode.
import { createHash } from 'node:crypto';
import { constants, createReadStream, linkSync, type BigIntStats } from 'node:fs';
import { copyFile, open, readlink, symlink } from 'node:fs/promises';
import { pipeline } from 'node:stream/promises';
import { system } from '../../platform/traits';
import { find, locate, statOf, type RawPath } from '../raw-paths';

export async function copy(file: Buffer, target: Buffer): Promise<void> {
  if (statOf(file)?.isSymbolicLink()) await symlink(await readlink(file, 'buffer'), target);
  else await copyFile(file, target, constants.COPYFILE_FICLONE);
}

/** A hard link takes no space, and also catches what a program that has the file open writes later. */
export async function keepOriginal(file: Buffer, stats: BigIntStats, target: Buffer): Promise<void> {
  // On macOS a hard link to a symbolic link would be one to its target.
  if (stats.isSymbolicLink()) return copy(file, target);
  try {
    linkSync(file, target);
  } catch {
    // Some file systems have no hard links.
    await copy(file, target);
    await seal(target, accessOf(stats));
  }
}

export interface Access {
  mode: number;
  uid: number;
  gid: number;
}

/** If `isExecutable` is true, whoever may read the file may also run it. If it is false, nobody may. */
export function accessOf(stats: BigIntStats, isExecutable?: boolean): Access {
  let mode = Number(stats.mode) & 0o7777;
  if (isExecutable !== undefined) mode = isExecutable ? mode | ((mode & 0o444) >> 2) : mode & ~0o111;
  return { mode, uid: Number(stats.uid), gid: Number(stats.gid) };
}

/** Gives a file its owner and mode, and syncs it. */
export async function seal(file: Buffer, access?: Access): Promise<void> {
  const stats = statOf(file);
  if (!stats?.isFile()) return;
  const own = accessOf(stats);
  // Windows syncs only what is open for writing.
  const handle = await open(file, own.mode & 0o200 ? 'r+' : 'r');
  try {
    if (access && (access.uid !== own.uid || access.gid !== own.gid)) {
      // Only root may change a file's owner, but a user who is in the file's group can still keep that group.
      await handle.chown(access.uid, access.gid).catch(() => handle.chown(-1, access.gid).catch(() => undefined));
    }
    if (access && access.mode !== own.mode) await handle.chmod(access.mode);
    if (own.mode & 0o200 || system.canSyncReadOnlyFiles) await handle.sync();
  } finally {
    await handle.close();
  }
}

export async function syncFolderAt(root: string, path: RawPath): Promise<void> {
  if (!system.canSyncFolders || find(root, path).kind !== 'folder') return;
  const handle = await open(locate(root, path));
  await handle.sync().finally(() => handle.close());
}

export async function haveSameBytes(one: Buffer, other: Buffer): Promise<boolean> {
  const [first, second] = [statOf(one), statOf(other)];
  if (!first?.isFile() || first.size !== second?.size) return false;
  return (await digestOf(one)) === (await digestOf(other));
}

async function digestOf(file: Buffer): Promise<string> {
  const hash = createHash('sha256');
  await pipeline(createReadStream(file), hash);
  return hash.digest('hex');
}
