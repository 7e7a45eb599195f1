// What tells that a worktree's setup must run again.
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Git } from '../../../git/git';

const LOCKFILE =
  /(\.lock(b|file)?|[.-]lock\.(json|ya?ml|toml|hcl)|(^|\/)(npm-shrinkwrap\.json|go\.sum|requirements[^/]*\.txt))$/;

/** These count only where there is no lockfile. An installer refuses one that a member has edited ahead of its lockfile. */
const MANIFEST = /(^|\/)(package\.json|pyproject\.toml|setup\.(py|cfg)|Gemfile|composer\.json)$/;

/** The commits of the submodules, and the names and contents of the lockfiles. */
export async function dependenciesOf(git: Git): Promise<(string | Buffer)[]> {
  const entries = await git.list(['ls-files', '-z', '--stage']);
  const paths = entries.map((entry) => entry.slice(entry.indexOf('\t') + 1));
  const lockfiles = paths.filter((path) => LOCKFILE.test(path));
  const parts: (string | Buffer)[] = entries.filter((entry) => entry.startsWith('160000'));
  for (const path of lockfiles.length > 0 ? lockfiles : paths.filter((name) => MANIFEST.test(name))) {
    parts.push(path, await readFile(join(git.folder, path)).catch(() => ''));
  }
  return parts;
}
