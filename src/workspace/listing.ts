import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import type { IgnoreFile } from './ignore-files';
import { endsInTime } from './pattern-timeout';
import { isInside, relativePath, type Place } from './paths';
import { WorkspaceError } from './workspace';

export interface Found extends Place {
  /** Relative to the member's folder. */
  shown: string;
  isLink: boolean;
}

/** The files under `cwd` that fit `glob`, in order, without what `.gitignore` files leave out. Links are not followed. */
export async function* findFiles(
  root: string,
  { cwd, glob = '', signal }: { cwd: string; glob?: string; signal: AbortSignal },
): AsyncGenerator<Found> {
  const start = join(root, cwd);
  const { entering, isIgnored, readIgnoreFile } = await import('./libraries.lazy');
  const thoseThatFit = await filterFor(glob);

  async function* walk(folder: string, above: IgnoreFile[]): AsyncGenerator<Found> {
    const entries = await readdir(folder, { withFileTypes: true }).catch(() => []);
    const hasOwn = entries.some((entry) => entry.name === '.gitignore' && entry.isFile());
    const ignoreFiles = hasOwn ? [...above, await readIgnoreFile(folder)] : above;
    const fitting = thoseThatFit(entries.map(({ name }) => relativePath(start, join(folder, name))));

    for (const entry of entries.sort((a, b) => (a.name < b.name ? -1 : 1))) {
      signal.throwIfAborted();
      const file = join(folder, entry.name);
      const isWanted = isInside(start, file)
        ? file === start || (entry.name !== '.git' && !isIgnored(ignoreFiles, file, entry.isDirectory()))
        : isInside(file, start);
      if (!isWanted) continue;
      const shown = relativePath(start, file);
      if (entry.isDirectory()) yield* walk(file, entering(ignoreFiles, file));
      else if (fitting.has(shown))
        yield { file, path: relativePath(root, file), shown, isLink: entry.isSymbolicLink() };
    }
  }
  yield* walk(root, []);
}

/** As in .gitignore, a pattern with no slash fits at any depth, and a folder stands for its files. */
async function filterFor(glob: string): Promise<(paths: string[]) => Set<string>> {
  const { picomatch } = await import('./libraries.lazy');
  const pattern = glob.replace(/\/$/, '').replace(/^\.$/, '') || '**';
  const anchored = pattern.includes('/') ? pattern.replace(/^\.?\//, '') || '**' : `**/${pattern}`;
  // Parentheses are common in the names of folders, and would be read as a group.
  const literal = anchored.replace(/(?<![\\!?*+@])\(([^()|]*)\)/g, '\\($1\\)');
  const fits = picomatch([literal, `${literal}/**`], { dot: true });
  return (paths) => {
    const fitting = new Set<string>();
    if (endsInTime(() => paths.forEach((path) => fits(path) && fitting.add(path)))) return fitting;
    throw new WorkspaceError('LIMIT', 'The glob is too slow. Use fewer wildcards.');
  };
}
