import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import ignore, { type Ignore } from 'ignore';
import picomatch from 'picomatch';
import { isInside, relativePath, type Place } from './paths';
import { loadText } from './text-file';
import type { Workspace } from './workspace';

/** One `.gitignore`, and the folder that its patterns start from. */
interface IgnoreFile {
  folder: string;
  rules: Ignore;
}

export interface Found extends Place {
  /** Relative to the member's folder. */
  shown: string;
  isLink: boolean;
}

/** The files under `cwd` that fit `glob`, in order, without what `.gitignore` files leave out. Links are not followed. */
export async function* findFiles(
  { root, editor }: Workspace,
  cwd: string,
  glob: string | undefined,
): AsyncGenerator<Found> {
  const start = join(root, cwd);
  const pattern = (glob ?? '').replace(/^\.(\/|$)/, '').replace(/\/$/, '') || '**';
  // As in .gitignore, a pattern with no slash fits at any depth, and a folder stands for its files.
  const anchored = pattern.includes('/') ? pattern : `**/${pattern}`;
  const fits = picomatch([anchored, `${anchored}/**`], { dot: true });

  async function* walk(folder: string, above: IgnoreFile[]): AsyncGenerator<Found> {
    const entries = await readdir(folder, { withFileTypes: true }).catch(() => []);
    const own = entries.some((entry) => entry.name === '.gitignore' && entry.isFile())
      ? await loadText(editor, { file: join(folder, '.gitignore'), path: '.gitignore' })
      : undefined;
    const ignoreFiles = own ? [...above, { folder, rules: ignore({ allowRelativePaths: true }).add(own.text) }] : above;

    for (const entry of entries.sort((a, b) => (a.name < b.name ? -1 : 1))) {
      const file = join(folder, entry.name);
      if (entry.isDirectory() && isInside(file, start)) yield* walk(file, ignoreFiles);
      else if (entry.name === '.git' || !isInside(start, file) || isIgnored(ignoreFiles, file, entry.isDirectory()))
        continue;
      else if (entry.isDirectory()) yield* walk(file, ignoreFiles);
      else if (fits(relativePath(start, file))) {
        yield {
          file,
          path: relativePath(root, file),
          shown: relativePath(start, file),
          isLink: entry.isSymbolicLink(),
        };
      }
    }
  }
  yield* walk(root, []);
}

/** The nearest file with a say decides. */
function isIgnored(ignoreFiles: IgnoreFile[], file: string, isFolder: boolean): boolean {
  for (const { folder, rules } of ignoreFiles.toReversed()) {
    const { ignored, unignored } = rules.test(relativePath(folder, file) + (isFolder ? '/' : ''));
    if (ignored || unignored) return ignored;
  }
  return false;
}
