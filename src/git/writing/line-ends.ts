// Where git converts line ends, it writes a whole file in the configured style, whichever the file had.
import { readFileSync, writeFileSync } from 'node:fs';
import { statOf } from '../raw-paths';

export type LineEnd = 'lf' | 'crlf';

/** A larger file is not read, and gets the line ends that git gives it. */
const MAX_BYTES = 32 * 1024 * 1024;
/** Latin-1 gives every byte back as it was, whatever the file's encoding. */
const BYTES = 'latin1';

/** Returns `undefined` for a file that is binary, has both kinds of line end or has neither. */
export function lineEndOf(file: Buffer): LineEnd | undefined {
  const stats = statOf(file);
  if (!stats?.isFile() || stats.size > MAX_BYTES) return undefined;
  const text = readFileSync(file, BYTES);
  const [hasCrlf, hasLf] = [text.includes('\r\n'), /(?<!\r)\n/.test(text)];
  if (text.includes('\0') || hasCrlf === hasLf) return undefined;
  return hasCrlf ? 'crlf' : 'lf';
}

/** Changes the file in place, so use it only on a staged file. */
export function convertLineEnds(file: Buffer, end: LineEnd): void {
  writeFileSync(file, readFileSync(file, BYTES).replace(/\r?\n/g, end === 'lf' ? '\n' : '\r\n'), BYTES);
}
