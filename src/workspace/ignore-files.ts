// What `.gitignore` files leave out, for a walk that goes from the top down.
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import ignore, { type Ignore } from 'ignore';
import { relativePath } from './paths';

/** One `.gitignore`, and the folder that its patterns start from. */
export interface IgnoreFile {
  folder: string;
  rules: Ignore;
}

const noRules = (): Ignore => ignore({ allowRelativePaths: true, ignorecase: false });

/** As for git, one that cannot be read leaves nothing out. */
export async function readIgnoreFile(folder: string): Promise<IgnoreFile> {
  return { folder, rules: noRules().add(await readFile(join(folder, '.gitignore'), 'utf8').catch(() => '')) };
}

/** The nearest file with a say decides. */
export function isIgnored(ignoreFiles: IgnoreFile[], file: string, isFolder: boolean): boolean {
  for (const { folder, rules } of ignoreFiles.toReversed()) {
    const { ignored, unignored } = rules.test(relativePath(folder, file) + (isFolder ? '/' : ''));
    if (ignored || unignored) return ignored;
  }
  return false;
}

/** The rules inside a folder that the walk enters. One that was overruled for the folder must not hide its files. */
export function entering(ignoreFiles: IgnoreFile[], entered: string): IgnoreFile[] {
  return ignoreFiles.map(({ folder, rules }) => {
    const path = `${relativePath(folder, entered)}/`;
    if (!rules.ignores(path)) return { folder, rules };
    const exception = `!/${path.replace(/[\\*?[\]]/g, '\\$&')}`;
    return { folder, rules: noRules().add(rules).add(exception) };
  });
}
