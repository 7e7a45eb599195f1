import { structuredPatch } from 'diff';

/** Computing a longer diff would block the editor. */
const MAX_CHANGED_LINES = 1000;
/** Both texts go into the journal. */
const MAX_DIFF_CHARS = 2_000_000;

export interface Diff {
  path: string;
  before: string;
  after: string;
}

/** Returns the hunks of a unified diff. For a file that is mostly rewritten, it returns the new text. */
function changedLines(before: string, after: string): string {
  const options = { context: 2, maxEditLength: MAX_CHANGED_LINES, stripTrailingCr: true };
  const hunks = structuredPatch('', '', before, after, undefined, undefined, options)?.hunks;
  if (!hunks) return after.replace(/^/gm, '+');
  return hunks.flatMap(({ oldStart, newStart, lines }) => [`@@ -${oldStart} +${newStart} @@`, ...lines]).join('\n');
}

/** What the user is shown of an edit: the lines that change and, unless the file is huge, both its texts. */
export const showable = (diff: Diff): { detail: string; diff?: Diff } => ({
  detail: changedLines(diff.before, diff.after),
  diff: diff.before.length + diff.after.length <= MAX_DIFF_CHARS ? diff : undefined,
});
