import { randomBytes } from 'node:crypto';
import { mkdir, open, rename, rm, stat } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { retryWhileHeld } from './held-files';
import { ignoreMissing } from './workspace';

/**
 * Leaves the file with either its old content or all of the new content, and keeps its mode. `write-file-atomic` is not
 * used because it treats a short write on a full disk as a success, and puts the incomplete file in place.
 */
export async function replaceFile(file: string, bytes: Uint8Array): Promise<void> {
  const before = await stat(file).catch(ignoreMissing);
  const draft = join(dirname(file), `.muster-${randomBytes(6).toString('hex')}.tmp`);
  await mkdir(dirname(file), { recursive: true });
  try {
    // Every step uses the same handle, because a command could replace the draft with a link in the meantime.
    const handle = await open(draft, 'wx', before?.mode);
    try {
      await handle.writeFile(bytes);
      if (before) {
        // Only root may give a file away.
        await handle.chown(before.uid, before.gid).catch(() => undefined);
        await handle.chmod(before.mode);
      }
      await handle.sync();
    } finally {
      await handle.close();
    }
    await retryWhileHeld(() => rename(draft, file));
  } catch (error) {
    await rm(draft, { force: true });
    throw error;
  }
}
