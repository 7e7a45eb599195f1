// Detects that a running sandbox is out of date. Its mounts were made on the files that existed at its start, and a
// mount is lost when its file is replaced.
import { statSync } from 'node:fs';
import { join } from 'node:path';
import { settingsPathsOf } from '../git/worktrees/private-repository';
import type { Policy } from './port';
import { secretPlaces } from './secrets';

/**
 * These files are ignored. Their programs replace them all the time, and each new sandbox loses a member's temporary
 * files.
 */
const OFTEN_REPLACED = /history$|\.claude\.json$/;

function identityOf(path: string): number[] | undefined {
  try {
    const there = statSync(path, { throwIfNoEntry: false });
    return there && [there.ino, there.birthtimeMs];
  } catch {
    return undefined;
  }
}

/** A fingerprint of the rules and files that limit where a command can write. */
export function rulesFingerprint({ worktree, writable, caches, allowed }: Policy): string {
  const files = [worktree, ...settingsPathsOf(worktree)].map(identityOf);
  return JSON.stringify([worktree, writable, caches, allowed?.write ?? [], allowed?.read ?? [], files]);
}

/** Changes when the user logs in somewhere, or a setup makes a folder that a read-only member may write. */
export function filesFingerprint({ worktree, writable }: Policy, home: string): string {
  const secret = [...secretPlaces(home, process.env), join(home, '.npmrc')].filter(
    (path) => !OFTEN_REPLACED.test(path),
  );
  return JSON.stringify([secret.map(identityOf), !writable && statSync(worktree).mtimeMs]);
}
