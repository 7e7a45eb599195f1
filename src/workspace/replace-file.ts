import { randomBytes } from 'node:crypto';
import { mkdir, open, rename, rm, stat } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { retryWhileHeld } from './held-files';
import { ignoreMissing } from './workspace';

/**
 * Leaves the file with its old content or all of the new, and with its mode.
 * `write-file-atomic` does not: it takes the short write of a full disk for success, and puts the stump in place.
 */
export async function replaceFile(file: string, bytes: Uint8Array): Promise<void> {
  const before = await stat(file).catch(ignoreMissing);
  const draft = join(dirname(file), `.muster-${randomBytes(6).toString('hex')}.tmp`);
  await mkdir(dirname(file), { recursive: true });
  try {
    // All goes through one handle, since a link may take the draft's name meanwhile.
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
