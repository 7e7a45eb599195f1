import { execFile } from 'node:child_process';
import { lstat, rm } from 'node:fs/promises';
import { promisify } from 'node:util';
import { ExpectedError } from '../../expected-error';
import { system } from '../../platform/traits';
import { ignoreMissing } from '../../workspace/workspace';

/** A process that is still ending may put another file into the folder. */
const RETRIES = 5;

/**
 * Node's `rm` would follow a link that a running command puts in the place of a subfolder. The system's `rm` does not,
 * so it is used where it exists.
 */
export async function erase(path: string, retries = RETRIES): Promise<void> {
  if (!system.hasPosixTools) return rm(path, { recursive: true, force: true, maxRetries: retries });
  if (!(await lstat(path).catch(ignoreMissing))?.isDirectory()) return rm(path, { force: true });
  await promisify(execFile)('rm', ['-rf', '--', path]).catch((error: unknown) => {
    if (retries > 0) return erase(path, retries - 1);
    const cause = error instanceof Error ? error.message.trim().split('\n').at(-1) : undefined;
    throw new ExpectedError(`${path} could not be removed: ${cause ?? String(error)}`);
  });
}
