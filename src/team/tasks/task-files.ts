// The files that a task names for its owner to start from.
import { posix } from 'node:path';
import { Refusal } from '../model/refusal';

const MAX_FILES = 32;
const MAX_CHARS = 1024;

export interface FileRange {
  path: string;
  /** From 1. Without them, the whole file. */
  lines?: { first: number; last: number };
}

/** Reads `path`, `path:first-last` or `path:line`. */
export function fileRangeOf(written: string): FileRange {
  const [, path = written, first, last = first] = /^(.+):(\d+)(?:-(\d+))?$/.exec(written) ?? [];
  return { path, lines: first === undefined ? undefined : { first: Number(first), last: Number(last) } };
}

export const isOutsideWorkspace = (path: string): boolean => /^(\/|[a-z]:(?!\d)|\.\.(\/|$))/i.test(path);

export function cleanFiles(files: string[]): string[] {
  if (files.length > MAX_FILES || files.some(({ length }) => length > MAX_CHARS))
    throw new Refusal('LIMIT', 'A task names at most 32 files, of 1,024 characters each. Name those that matter most.');
  const clean = files.map((file) => {
    const written = posix.normalize(file.trim().replaceAll('\\', '/'));
    const { lines } = fileRangeOf(written);
    if (isOutsideWorkspace(written))
      throw new Refusal('INVALID_ARGUMENT', `The file "${file}" must be a relative path inside the workspace.`);
    if (lines && (lines.first < 1 || lines.last < lines.first))
      throw new Refusal('INVALID_ARGUMENT', `The lines of "${file}" must run upwards from 1, as in "a.py:10-80".`);
    return written;
  });
  return [...new Set(clean)];
}
