// Sets up a write in a repository. It leads from the current files to a copy of them that `change` has edited.
import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { Git } from '../../src/git/git';
import { commitAll, filesOf, git } from './repository.mjs';
import { scratchFolder } from './rig.mjs';

/** `root` is a repository with nothing uncommitted. `wanted` is what `filesOf` gives for the changed copy. */
export function planWrite(root, change) {
  const copy = scratchFolder();
  cpSync(root, copy, { recursive: true, verbatimSymlinks: true });
  change(copy);
  commitAll(copy, 'changed');
  git(root, 'fetch', copy, 'main');
  const [from, to] = ['HEAD', 'FETCH_HEAD'].map((name) => git(root, 'rev-parse', `${name}^{tree}`));
  return { git: new Git(root), write: { from, to, folder: join(root, '.git/write') }, wanted: filesOf(copy) };
}
