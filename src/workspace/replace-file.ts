import { randomBytes } from 'node:crypto';
import { chmod, chown, mkdir, rename, rm, stat, writeFile } from 'node:fs/promises';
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
    await writeFile(draft, bytes, { flag: 'wx', mode: before?.mode, flush: true });
    if (before) {
      // Only root may give a file away.
      await chown(draft, before.uid, before.gid).catch(() => undefined);
      await chmod(draft, before.mode);
    }
    await retryWhileHeld(() => rename(draft, file));
  } catch (error) {
    await rm(draft, { force: true });
    throw error;
  }
}
