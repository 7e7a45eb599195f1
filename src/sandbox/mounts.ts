// Turns a layout into the sandbox library's file rules, and adds the rules that the library and the system need.
import { existsSync } from 'node:fs';
import { homedir, tmpdir } from 'node:os';
import { delimiter, dirname, isAbsolute, join } from 'node:path';
import { openRepository } from '../git/repository';
import { system } from '../platform/traits';
import { isInside } from '../workspace/paths';
import { realPaths } from './layout';
import type { Rules } from './messages';
import type { Layout } from './port';
import type { SandboxSurroundings } from './surroundings';

/** The library would let every command write these, which belong to other programs. */
const librarysOwn = (): string[] => [
  '/tmp/claude',
  '/private/tmp/claude',
  join(homedir(), '.npm/_logs'),
  join(homedir(), '.claude/debug'),
];

/** The folders that a command must be able to read, even if they are inside a temporary folder. */
async function neededPlaces({ workspace: { root, home } }: SandboxSurroundings): Promise<string[]> {
  const repository = await openRepository(root).catch(() => undefined);
  const programs = (process.env.PATH ?? '').split(delimiter).filter((folder) => isAbsolute(folder));
  return realPaths([home, ...programs, ...(repository ? [repository.git.folder, repository.commonFolder] : [])]);
}

/** `scratch` is the sandbox's own folder, in which a command can write only `tmp`. */
export async function rulesOf(around: SandboxSurroundings, layout: Layout, scratch: string): Promise<Rules> {
  const allowWrite = [...layout.write, join(scratch, 'tmp')];
  const denyWrite = [...layout.readOnly, ...librarysOwn().filter((path) => existsSync(path))];
  const rules = { allowWrite, denyWrite, denyRead: layout.hidden, allowRead: layout.readable, masked: [] };
  if (system.sandbox !== 'bubblewrap') return rules;

  // On Linux, a folder is hidden by mounting an empty in-memory folder over it. So a command gets a /tmp of its own,
  // and can install git hooks that nothing outside the sandbox sees.
  const temporary = await realPaths(['/tmp', tmpdir()]);
  const hooks = layout.readOnly.filter((path) => path.endsWith('/.git/hooks'));
  const isHidden = (path: string): boolean => layout.hidden.some((place) => isInside(place, path));
  const inTemporary = (await neededPlaces(around)).filter(
    (path) => temporary.some((folder) => isInside(folder, dirname(path))) && !isHidden(path),
  );
  const allowRead = [...new Set([...layout.readable, ...inTemporary, scratch])];
  // A folder in `allowRead` is mounted read-only, which covers any writable folder inside it. Listing that writable
  // folder as hidden too makes the library mount it again.
  const covered = allowWrite.filter((path) => allowRead.some((folder) => folder !== path && isInside(folder, path)));
  // Yarn crashes if it cannot open a hidden `.npmrc`. So that file is masked instead: it opens, but holds a
  // placeholder.
  const masked = layout.hidden.filter((path) => path.endsWith('/.npmrc'));
  return {
    allowWrite,
    denyWrite: denyWrite.filter((path) => !hooks.includes(path)),
    denyRead: [...new Set([...temporary, ...layout.hidden, ...hooks, ...covered])].filter(
      (path) => !masked.includes(path),
    ),
    allowRead,
    masked,
  };
}
