// Warns about changed files that can run programs or change permissions, such as CI workflows and editor settings.
import type { FileChange } from '../git/commits';
import { count, oneLine } from './plain';

/** More than this would not fit in a dialog. */
const MAX_LISTED = 12;

export const powerful = (changes: FileChange[]): FileChange[] => changes.filter(({ power }) => power !== undefined);

/** The short id by which the command line refers to a change. */
export const changeId = (tip: string): string => tip.slice(0, 10);

function lineOn({ path, oldPath = path, isDeleted, power = '' }: FileChange): string {
  const how = isDeleted ? ' (deleted)' : oldPath === path ? '' : ` (was ${oneLine(oldPath, 200)})`;
  return `${oneLine(path, 200)}${how} ${power}`;
}

/** Returns undefined if the change has no such files. */
export function powerWarning(changes: FileChange[]): { heading: string; lines: string[] } | undefined {
  const files = powerful(changes);
  if (files.length === 0) return undefined;
  const more = files.length > MAX_LISTED ? [`and ${files.length - MAX_LISTED} more`] : [];
  const them = files.length === 1 ? 'it' : 'them';
  return {
    heading: `${count(files.length, 'changed file')} can affect what runs outside any sandbox. Read ${them} before you apply:`,
    lines: [...files.slice(0, MAX_LISTED).map(lineOn), ...more],
  };
}

export function powerText(changes: FileChange[]): string | undefined {
  const warning = powerWarning(changes);
  return warning && [warning.heading, ...warning.lines.map((line) => `• ${line}`)].join('\n');
}
