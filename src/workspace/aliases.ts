import { readdir } from 'node:fs/promises';
import { join, posix } from 'node:path';
import { isInside, realTarget, relativePath } from './paths';

/** This depth reaches `.git/hooks/pre-commit`, but not the contents of `.git/objects`. */
const DEPTH = 3;

/**
 * Finds the other names that links give to `paths`, such as `.vscode/tasks.json` for `shared/tasks.json`. It searches
 * only near the top of the workspace, and only the paths for which `matters` is true.
 */
export async function aliasesOf(root: string, paths: string[], matters: (path: string) => boolean): Promise<string[]> {
  async function search(folder: string, depth: number): Promise<string[]> {
    const aliases: string[] = [];
    for (const entry of await readdir(join(root, folder), { withFileTypes: true }).catch(() => [])) {
      const name = posix.join(folder, entry.name);
      if (!matters(name)) continue;
      const target = entry.isSymbolicLink() && (await realTarget(join(root, name)).catch(() => undefined));
      for (const file of paths.map((path) => join(root, path))) {
        if (target && isInside(target, file)) aliases.push(posix.join(name, relativePath(target, file)));
      }
      if (depth < DEPTH && !entry.isFile()) aliases.push(...(await search(name, depth + 1)));
    }
    return aliases;
  }
  return search('', 1);
}
