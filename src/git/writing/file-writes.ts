// Changing a work tree's files from one tree to another, so that each is wholly old or wholly new at every moment.
// Call `stageWrite`, record the intent in the journal, then call `finishWrite`. After a restart, call `finishWrite` again.
import { ExpectedError } from '../../expected-error';
import type { Git } from '../git';
import type { WriteResult } from './finish-write';
import type { Staged, Write } from './stage-write';

export type { Staged, Write, WriteResult };

/** Files that are not in `from`, such as ignored ones, stand where the write needs a file or a folder. */
export class FilesInTheWay extends ExpectedError {
  static override readonly className = 'FilesInTheWay';

  constructor(readonly paths: string[]) {
    super(`These files would be overwritten: ${paths.join(', ')}.`);
  }
}

/** Files no longer hold what `from` says. */
export class FilesEdited extends ExpectedError {
  static override readonly className = 'FilesEdited';

  constructor(readonly paths: string[]) {
    super(`These files were edited just now: ${paths.join(', ')}.`);
  }
}

/** Changes nothing in the work tree. If it rejects, the folder is gone. */
export async function stageWrite(git: Git, write: Write): Promise<Staged> {
  const outcome = await (await import('./file-writes.lazy')).stage(git, write);
  if ('inTheWay' in outcome) throw new FilesInTheWay(outcome.inTheWay);
  if ('edited' in outcome) throw new FilesEdited(outcome.edited);
  return outcome;
}

/**
 * Puts every staged file in place. If a file that is still to be written has been edited, or cannot be written, this
 * takes back the files that it has written. Calling it again, for example after a kill, continues where it stopped and
 * has the same outcome. It returns `undefined` if `folder` holds no staged write, and rejects only if it can neither
 * finish nor roll back.
 */
export const finishWrite = async (root: string, folder: string): Promise<WriteResult | undefined> =>
  (await import('./file-writes.lazy')).finish(root, folder);
