// Small files that Muster, Claude Code and its hooks pass to each other.
import { readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { retryWhileHeldSync } from '../../workspace/held-files';

/** Returns an empty string for a file that another process has not written yet, or has just removed. */
export function readIfThere(path: string): string {
  try {
    return readFileSync(path, 'utf8');
  } catch {
    return '';
  }
}

/** Writes the file atomically, so that no reader finds it half written. */
export function put(folder: string, name: string, content: string): void {
  const draft = join(folder, `${name}.${process.pid}`);
  writeFileSync(draft, content, { mode: 0o600 });
  retryWhileHeldSync(() => renameSync(draft, join(folder, name)));
}
