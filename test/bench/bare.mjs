// The baselines: what the disk and Node can do with no Muster in between.
import { open, readdir, readFile, rename } from 'node:fs/promises';
import { join } from 'node:path';

export async function openBareFile(path) {
  const file = await open(path, 'ax');
  let gathering;
  let newest = Promise.resolve();

  async function appendAndSync(text) {
    await file.appendFile(text);
    await file.datasync();
  }

  /** Lines that arrive while a batch is being synced share the next write and sync. */
  function groupCommit(line) {
    if (!gathering) {
      const lines = (gathering = []);
      newest = newest.then(() => {
        gathering = undefined;
        return appendAndSync(lines.join(''));
      });
    }
    gathering.push(line);
    return newest;
  }

  return { appendAndSync, groupCommit, close: () => file.close() };
}

/** Writes each of `contents`, a map from paths to bytes, beside its place and syncs it. Then it renames them all. */
export async function replaceFiles(contents) {
  for (const [path, bytes] of contents) {
    const file = await open(`${path}.new`, 'wx');
    await file.writeFile(bytes);
    await file.sync();
    await file.close();
  }
  for (const path of contents.keys()) await rename(`${path}.new`, path);
}

/** The segments of the one team in `storage`, oldest first. */
export async function segmentsIn(storage) {
  const paths = await readdir(storage, { recursive: true });
  return paths
    .filter((path) => path.endsWith('.jsonl'))
    .sort()
    .map((path) => join(storage, path));
}

export async function parseLines(segments) {
  const records = [];
  for (const segment of segments) {
    const bytes = await readFile(segment);
    for (let start = 0, end; (end = bytes.indexOf(10, start)) >= 0; start = end + 1)
      records.push(JSON.parse(bytes.toString('utf8', start, end)));
  }
  return records;
}

/** The newest record in `storage`, with its line end. */
export async function lastLineIn(storage) {
  const bytes = await readFile((await segmentsIn(storage)).at(-1));
  return bytes.toString('utf8', bytes.lastIndexOf(10, -2) + 1);
}
