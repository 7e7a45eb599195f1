// Small files that Muster, Claude Code and its hooks pass to each other.
import { readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { retryWhileHeldSync } from '../../workspace/held-files';

/** Empty for a file that another process has yet to write, or has just removed. */
export function readIfThere(path: string): string {
  try {
    return readFileSync(path, 'utf8');
  } catch {
    return '';
  }
}

/** No reader ever finds it half written. */
export function put(folder: string, name: string, content: string): void {
  const draft = join(folder, `${name}.${process.pid}`);
  writeFileSync(draft, content, { mode: 0o600 });
  retryWhileHeldSync(() => renameSync(draft, join(folder, name)));
}
