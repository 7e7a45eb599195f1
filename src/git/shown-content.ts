// What a review shows of a file. The multi-file diff editor leaves out whatever is not text, so that is described.
import { contentOf } from './commits';
import type { Git } from './git';

const MAX_SHOWN_BYTES = 10 * 1024 * 1024;
/** Git itself looks this far for a zero byte. */
const SNIFFED_BYTES = 8000;
const MAX_POINTER_BYTES = 1024;

const isUtf16 = (bytes: Buffer): boolean => ['fffe', 'feff'].includes(bytes.toString('hex', 0, 2));
const isBinary = (bytes: Buffer): boolean => !isUtf16(bytes) && bytes.subarray(0, SNIFFED_BYTES).includes(0);

/**
 * Returns a text file's content. For any other file it returns one line that changes whenever the file does. A large
 * file is not read.
 */
export async function shownContentOf(git: Git, revision: string, path: string): Promise<Buffer> {
  const [entry = ''] = await git.list(['ls-tree', '-z', '--long', revision, '--', path]);
  const [, type, id = '', stored] = entry.split(/\s+/);
  if (type === 'commit') return Buffer.from(`Submodule at commit ${id}`);
  const describe = (kind: string, bytes: number): Buffer =>
    Buffer.from(`${kind} file, ${bytes.toLocaleString('en')} ${bytes === 1 ? 'byte' : 'bytes'} (${id.slice(0, 12)})`);

  const size = (Number(stored) <= MAX_POINTER_BYTES ? await sizeInLfs(git, id) : undefined) ?? Number(stored);
  if (size > MAX_SHOWN_BYTES) return describe('Large', size);
  const content = await contentOf(git, revision, path);
  return isBinary(content) ? describe('Binary', content.length) : content;
}

async function sizeInLfs(git: Git, id: string): Promise<number | undefined> {
  const pointer = /^version https:\/\/git-lfs[^]*\nsize (\d+)$/.exec(await git.line(['cat-file', 'blob', id]));
  return pointer ? Number(pointer[1]) : undefined;
}
