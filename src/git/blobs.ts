// Reading many small files out of git with few calls, and without holding them all at once.
import type { Git } from './git';

const MAX_FILE_BYTES = 2 ** 21;
const MAX_BATCH_BYTES = 2 ** 23;

/**
 * Yields the text of each `<revision>:<path>` in turn. It skips those that are missing, are not files or are too large.
 */
export async function* textsOf(git: Git, names: string[]): AsyncGenerator<[name: string, text: string]> {
  const asked = names.filter((name) => !name.includes('\n'));
  if (asked.length === 0) return;
  const answers = (await git.line(['cat-file', '--batch-check'], { input: `${asked.join('\n')}\n` })).split('\n');
  const files = asked.flatMap((name, at) => {
    const [, id, size] = /^(\w+) blob (\d+)$/.exec(answers[at] ?? '') ?? [];
    return id && Number(size) <= MAX_FILE_BYTES ? [{ name, id, size: Number(size) }] : [];
  });
  while (files.length > 0) {
    let bytes = 0;
    const excess = files.findIndex(({ size }) => (bytes += size) > MAX_BATCH_BYTES);
    const batch = files.splice(0, excess < 0 ? files.length : excess);
    const { output } = await git.run(['cat-file', '--batch'], { input: batch.map(({ id }) => `${id}\n`).join('') });
    let end = -1;
    for (const { name, size } of batch) {
      // A line that repeats the id comes before each file, and a line end after it.
      const start = output.indexOf('\n', end + 1) + 1;
      end = start + size;
      yield [name, output.toString('utf8', start, end)];
    }
  }
}
