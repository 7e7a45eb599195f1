// A lock for the files that the editor, the command and a background process can all write.
import { readFile, rm, unlink, writeFile } from 'node:fs/promises';
import { hostname } from 'node:os';
import { setTimeout as sleep } from 'node:timers/promises';
import { lock } from 'proper-lockfile';
import { ExpectedError } from '../expected-error';

const RETRY_MS = 50;

/**
 * A holder renews its lock every second. If the lock lapses, the library would throw from a timer, but here the work
 * continues.
 */
const TERMS = { stale: 5000, update: 1000, realpath: false, onCompromised: () => undefined };

/** The lock could not be taken, so the work has not begun. */
export class NotLocked extends ExpectedError {
  static override readonly className = 'NotLocked';
}

const hasCode = (error: unknown, code: string): boolean =>
  error instanceof Error && 'code' in error && error.code === code;

/** Runs `work` with the lock `<path>.lock`, whose folder must exist. */
export async function exclusively<T>(path: string, waitMs: number, work: () => Promise<T>): Promise<T> {
  const release = await acquire(path, waitMs);
  try {
    // Without this note, as on a full disk, the lock of a killed holder takes five seconds to go stale.
    await writeFile(`${path}.holder`, `${process.pid} ${hostname()}`).catch(() => undefined);
    return await work();
  } finally {
    await rm(`${path}.holder`, { force: true })
      .then(() => release())
      .catch(() => undefined);
  }
}

async function acquire(path: string, waitMs: number): Promise<() => Promise<void>> {
  for (let waited = 0; waited <= waitMs; waited += RETRY_MS) {
    await breakIfHolderIsDead(path).catch(() => undefined);
    try {
      return await lock(path, TERMS);
    } catch (error) {
      if (!hasCode(error, 'ELOCKED')) throw new NotLocked(error instanceof Error ? error.message : String(error));
    }
    await sleep(RETRY_MS);
  }
  throw new NotLocked(`Another process of Muster's is still writing, and holds ${path}.lock. Try again.`);
}

async function breakIfHolderIsDead(path: string): Promise<void> {
  const [pid, host] = (await readFile(`${path}.holder`, 'utf8')).split(' ');
  if (host !== hostname() || isAlive(Number(pid))) return;
  // If several processes are waiting, only one succeeds in deleting this file.
  await unlink(`${path}.holder`);
  await rm(`${path}.lock`, { recursive: true, force: true });
}

function isAlive(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return !hasCode(error, 'ESRCH');
  }
}
