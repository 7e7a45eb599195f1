import { readFileSync } from 'node:fs';

/** Empty for a file that another process has yet to write, or has just removed. */
export function readIfThere(path: string): string {
  try {
    return readFileSync(path, 'utf8');
  } catch {
    return '';
  }
}
