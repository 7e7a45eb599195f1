// A journal is a folder of numbered segments. Each owner writes one; none is ever truncated, renamed or deleted.
import { createReadStream } from 'node:fs';
import { readdir } from 'node:fs/promises';
import { join } from 'node:path';

const NEWLINE = 10;
const READ_BYTES = 128 * 1024;

export const segmentPath = (folder: string, segment: number): string =>
  join(folder, `${String(segment).padStart(6, '0')}.jsonl`);

/** The folder's segment numbers, newest first. A folder that has been deleted has none. */
export async function listSegments(folder: string): Promise<number[]> {
  const names = await readdir(folder).catch((error: unknown) => {
    if (error instanceof Error && 'code' in error && error.code === 'ENOENT') return [];
    throw error;
  });
  return names
    .filter((name) => /^\d+\.jsonl$/.test(name))
    .map((name) => parseInt(name, 10))
    .sort((a, b) => b - a);
}

export interface Line {
  /** Without the line end. */
  bytes: Buffer;
  /** False for a last line that has no line end. */
  whole: boolean;
}

/** The lines from byte `start` up to `length`, one read's worth at a time, so that a long file never blocks the event loop. */
export async function* readLines(file: string, length: number, start = 0): AsyncGenerator<Line[]> {
  if (length === start) return;
  const chunks: AsyncIterable<Buffer> = createReadStream(file, { start, end: length - 1, highWaterMark: READ_BYTES });
  let rest: Buffer = Buffer.alloc(0);
  for await (const chunk of chunks) {
    const bytes = Buffer.concat([rest, chunk]);
    const lines: Line[] = [];
    let from = 0;
    for (let end; (end = bytes.indexOf(NEWLINE, from)) >= 0; from = end + 1) {
      lines.push({ bytes: bytes.subarray(from, end), whole: true });
    }
    rest = bytes.subarray(from);
    if (lines.length > 0) yield lines;
  }
  if (rest.length > 0) yield [{ bytes: rest, whole: false }];
}
