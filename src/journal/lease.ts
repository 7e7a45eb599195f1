// Each owner holds a lease on its own segment, so a holder that wakes up late can never remove a rival's.
// The lease only says whether an owner is alive. The fence in writer.ts is what keeps writes safe.
import { rm, stat } from 'node:fs/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import { check, lock } from 'proper-lockfile';
import { listSegments, segmentPath } from './segments';

const TERMS = { stale: 4000, update: 1000, realpath: false };
const WATCH_MS = 200;
/** After the machine has slept every lease is stale, so its owner gets this long to renew it. */
const WAKING_MS = 2 * TERMS.update;

const leasePath = (file: string): string => `${file}.lock`;

export interface Lease {
  /** Resolves if another owner takes over, also while nothing is being written. */
  readonly lost: Promise<void>;
  release(): Promise<void>;
}

/**
 * Whether `takeLease` failed because of a rival, who either has the lease or broke it just after it was made. The
 * library makes the lease as a folder, and then sets and reads that folder's time.
 */
export function isLostToRival(error: unknown, file: string): boolean {
  if (!(error instanceof Error && 'code' in error)) return false;
  const isGone = error.code === 'ENOENT' && 'syscall' in error && error.syscall !== 'mkdir';
  return error.code === 'ELOCKED' || (isGone && 'path' in error && error.path === leasePath(file));
}

export async function takeLease(file: string, isFenced: () => boolean): Promise<Lease> {
  let onLost: () => void;
  const lost = new Promise<void>((resolve) => (onLost = resolve));
  let isReleased = false;
  let held = lock(file, { ...TERMS, onCompromised });

  function onCompromised(): void {
    // A renewal that was under way reports the release itself as a loss.
    if (isReleased) return;
    // The lease may have expired without a takeover, so take it again and then test the fence. A rival that arrives
    // after that test breaks the new lease.
    held = breakLease(file).then(() => lock(file, { ...TERMS, onCompromised }));
    held.then(isFenced).then((fenced) => fenced && onLost(), onLost);
  }

  await held;
  return {
    lost,
    release() {
      isReleased = true;
      // A lease that cannot be released goes stale by itself.
      return held.then((release) => release()).catch(() => undefined);
    },
  };
}

/** Removes an earlier owner's lease. If that owner is alive, this is how it learns to look at the fence. */
export const breakLease = (file: string): Promise<void> => rm(leasePath(file), { recursive: true, force: true });

export async function isLeased(folder: string): Promise<boolean> {
  const [newest] = await listSegments(folder);
  return newest !== undefined && check(segmentPath(folder, newest), TERMS);
}

/** A killed owner's lease looks fresh for a while, and a sleeping owner's looks stale, so watch for a renewal. */
export async function hasLiveOwner(file: string): Promise<boolean> {
  const renewedAt = async (): Promise<number | undefined> =>
    (await stat(leasePath(file)).catch(() => undefined))?.mtimeMs;
  const first = await renewedAt();
  if (first === undefined) return false;
  // Count the waits instead of reading the clock: after the clock is set back, a lease never looks stale.
  for (let waited = 0; waited < TERMS.stale + TERMS.update; waited += WATCH_MS) {
    if (waited >= WAKING_MS && !(await check(file, TERMS))) break;
    await sleep(WATCH_MS);
    const latest = await renewedAt();
    if (latest !== first) return latest !== undefined;
  }
  return false;
}
