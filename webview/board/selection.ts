// Which files of a change the user has chosen to apply.
import type { ShownChange, ShownCheck, ShownResult } from '../../src/view-messages/result';

export interface Selection {
  files: string[];
  /** How many there are to choose from. */
  total: number;
  isPart: boolean;
  /** The check of the chosen files alone, if they are only a part of the change. */
  check?: ShownCheck;
}

export const pathsOf = ({ groups = [] }: ShownChange): string[] => [
  ...new Set(groups.flatMap(({ files }) => files.map(({ path }) => path))),
];

export function selectionOf({ change, selection }: ShownResult, leftOut: string[]): Selection {
  const [all, out] = [change && !change.isApplied ? pathsOf(change) : [], new Set(leftOut)];
  const files = all.length > 1 ? all.filter((path) => !out.has(path)) : all;
  // The extension's answer may be for an earlier selection.
  const isSame = selection?.files.length === files.length && selection.files.every((path) => !out.has(path));
  return { files, total: all.length, isPart: files.length < all.length, check: isSame ? selection.check : undefined };
}
