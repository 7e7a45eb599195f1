// Files that a killed git had only begun to write.
import { createHash } from 'node:crypto';
import { createReadStream } from 'node:fs';
import { join } from 'node:path';
import type { Patch } from '../../team/merging/events';
import type { Git } from '../git';
import { changedEntries, checkOut, indexOf, isRegular, type TreeEntry } from '../tree-entries';
import { locate, statOf } from '../raw-paths';

/**
 * The entries of `patch.to` whose files hold only their first bytes, or none. `present` is the tree of the files as they
 * are. Writing such a file whole loses no byte of it.
 */
export async function cutFiles(git: Git, patch: Patch, present: string, scratch: string): Promise<TreeEntry[]> {
  const touched = await changedEntries(git, { from: patch.from, to: present });
  const found = new Map(touched.flatMap(({ after }) => (after && isRegular(after) ? [[after.path, after.id]] : [])));
  const doubtful = (await changedEntries(git, patch)).flatMap(({ after }) =>
    after && isRegular(after) && (found.get(after.path) ?? after.id) !== after.id ? after : [],
  );
  const whole = join(scratch, 'whole');
  const paths = doubtful.map(({ path }) => path);
  await checkOut(await indexOf(git, join(scratch, 'whole-index'), doubtful), paths, whole);

  const cut: TreeEntry[] = [];
  for (const entry of doubtful)
    if (await isStartOf(locate(git.folder, entry.path), locate(whole, entry.path))) cut.push(entry);
  return cut;
}

async function isStartOf(part: Buffer, whole: Buffer): Promise<boolean> {
  const length = Number(statOf(part)?.size ?? 0);
  return length === 0 || (await digestOf(part, length)) === (await digestOf(whole, length));
}

async function digestOf(file: Buffer, length: number): Promise<string> {
  const hash = createHash('sha256');
  const chunks: AsyncIterable<Buffer> = createReadStream(file, { end: length - 1 });
  for await (const chunk of chunks) hash.update(chunk);
  return hash.digest('hex');
}
