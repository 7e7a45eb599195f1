// Reads the files that another process adds lines to: Claude Code's transcripts, and the log of its hooks.
import { closeSync, fstatSync, openSync, readSync } from 'node:fs';

/**
 * Returns the whole lines within `most` bytes from `offset`, and the offset after them. A missing file has no lines,
 * because a session has no transcript until its first prompt.
 */
export function linesFrom(path: string, offset: number, most = Infinity): { lines: string[]; end: number } {
  let file: number;
  try {
    file = openSync(path, 'r');
  } catch {
    return { lines: [], end: offset };
  }
  try {
    const buffer = Buffer.alloc(Math.min(Math.max(fstatSync(file).size - offset, 0), most));
    const fresh = buffer.subarray(0, readSync(file, buffer, { position: offset }));
    const whole = fresh.subarray(0, fresh.lastIndexOf('\n') + 1);
    return { lines: whole.toString().split('\n').slice(0, -1), end: offset + whole.length };
  } finally {
    closeSync(file);
  }
}
