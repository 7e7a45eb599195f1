// Where git converts line ends, it writes a whole file in the configured style, whichever the file had.
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { replaceFile } from '../workspace/replace-file';
import { ignoreMissing } from '../workspace/workspace';
import { contentOf, type FileChange } from './commits';
import type { Git } from './git';

export interface LineEnd {
  path: string;
  end: 'lf' | 'crlf';
}

/** Latin-1 gives every byte back as it was, whatever the file's encoding. */
const BYTES = 'latin1';

function endOf(bytes: Buffer): LineEnd['end'] | undefined {
  const text = bytes.toString(BYTES);
  const [hasCrlf, hasLf] = [text.includes('\r\n'), /(?<!\r)\n/.test(text)];
  if (text.includes('\0') || hasCrlf === hasLf) return undefined;
  return hasCrlf ? 'crlf' : 'lf';
}

/** The changed files whose line ends are not those that git would write for them. `tree` is their snapshot. */
export async function ownLineEnds(git: Git, tree: string, changes: FileChange[]): Promise<LineEnd[]> {
  const ends: LineEnd[] = [];
  for (const { oldPath: path } of changes) {
    const end = path !== undefined && endOf(await readFile(join(git.folder, path)).catch(() => Buffer.of()));
    if (!end) continue;
    const written = endOf(await contentOf(git, tree, path));
    if (written && written !== end) ends.push({ path, end });
  }
  return ends;
}

export async function restoreLineEnds({ folder }: Git, ends: LineEnd[]): Promise<void> {
  for (const { path, end } of ends) {
    const bytes = await readFile(join(folder, path)).catch(ignoreMissing);
    if (!bytes || (endOf(bytes) ?? end) === end) continue;
    const text = bytes.toString(BYTES).replace(/\r?\n/g, end === 'lf' ? '\n' : '\r\n');
    await replaceFile(join(folder, path), Buffer.from(text, BYTES));
  }
}
