// A layout as the library's rules for files, with what the library and the system need besides.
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

/** What a command needs although it may be in a temporary folder. */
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

  // On Linux a hidden folder is an empty one in memory. So a command has a /tmp of its own, and can install git hooks
  // that nothing outside will see.
  const temporary = await realPaths(['/tmp', tmpdir()]);
  const hooks = layout.readOnly.filter((path) => path.endsWith('/.git/hooks'));
  const isHidden = (path: string): boolean => layout.hidden.some((place) => isInside(place, path));
  const inTemporary = (await neededPlaces(around)).filter(
    (path) => temporary.some((folder) => isInside(folder, dirname(path))) && !isHidden(path),
  );
  const allowRead = [...new Set([...layout.readable, ...inTemporary, scratch])];
  // A folder that is shown again is mounted read-only over all that is in it. Hiding a writable one mounts that anew.
  const covered = allowWrite.filter((path) => allowRead.some((folder) => folder !== path && isInside(folder, path)));
  // Opening a hidden file fails, which Yarn does not survive. A masked one holds a made-up word.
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
