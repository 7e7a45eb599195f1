// Each owner holds a lease on its own segment, so a holder that wakes up late can never remove a rival's.
// The lease only says whether an owner is alive. The fence in writer.ts is what keeps writes safe.
import { rm, stat } from 'node:fs/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import { check, lock } from 'proper-lockfile';
import { listSegments, segmentPath } from './segments';

const TERMS = { stale: 4000, update: 1000, realpath: false };
const WATCH_MS = 200;

const leasePath = (file: string): string => `${file}.lock`;

export interface Lease {
  /** Resolves if another owner takes over, also while nothing is being written. */
  readonly lost: Promise<void>;
  release(): Promise<void>;
}

/** Throws an error with the code `ELOCKED` if a rival has that segment's lease. */
export async function takeLease(file: string, isFenced: () => boolean): Promise<Lease> {
  let onLost: () => void;
  const lost = new Promise<void>((resolve) => (onLost = resolve));
  let held = lock(file, { ...TERMS, onCompromised });

  function onCompromised(): void {
    if (isFenced()) {
      onLost();
      return;
    }
    // It lapsed with no rival, as when the machine slept.
    held = breakLease(file).then(() => lock(file, { ...TERMS, onCompromised }));
    held.catch(onLost);
  }

  await held;
  // A lease that cannot be released goes stale by itself.
  return { lost, release: () => held.then((release) => release()).catch(() => undefined) };
}

/** Removes an earlier owner's lease. If that owner is alive, this is how it learns to look at the fence. */
export const breakLease = (file: string): Promise<void> => rm(leasePath(file), { recursive: true, force: true });

export async function isLeased(folder: string): Promise<boolean> {
  const [newest] = await listSegments(folder);
  return newest !== undefined && check(segmentPath(folder, newest), TERMS);
}

/** A killed owner's lease looks fresh for a while, so watch it until it is either renewed or stale. */
export async function hasLiveOwner(file: string): Promise<boolean> {
  const renewedAt = async (): Promise<number | undefined> =>
    (await stat(leasePath(file)).catch(() => undefined))?.mtimeMs;
  const first = await renewedAt();
  // Counted, not timed: a lease dated in the future, after the clock was set back, never looks stale.
  for (let waited = 0; waited < TERMS.stale + TERMS.update && (await check(file, TERMS)); waited += WATCH_MS) {
    await sleep(WATCH_MS);
    const latest = await renewedAt();
    if (latest !== undefined && latest !== first) return true;
  }
  return false;
}
