import type { Patch } from '../team/merging/events';
import type { Git } from './git';

const HUNK = /^@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@/gm;

/**
 * Returns the number that a line, counted from 1, has after `patch`. For a line that was replaced or removed, it
 * returns the nearest one.
 */
export async function movedLine(git: Git, { from, to }: Patch, path: string, line: number): Promise<number> {
  if (from === to) return line;
  const diff = await git.line(['diff-tree', '-r', '-p', '-U0', '--inter-hunk-context=0', from, to, '--', path]);
  let shift = 0;
  for (const [, oldStart, oldLength = '1', newStart, newLength = '1'] of diff.matchAll(HUNK)) {
    const [removed, added] = [Number(oldLength), Number(newLength)];
    // When a hunk removes nothing, its old start is the number of the line before it.
    const first = Number(oldStart) + (removed === 0 ? 1 : 0);
    if (line < first) break;
    if (line < first + removed) return Math.max(1, Number(newStart) + Math.min(line - first, Math.max(0, added - 1)));
    shift += added - removed;
  }
  return line + shift;
}
