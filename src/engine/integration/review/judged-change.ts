// Prepares a change for a judge, leaving out everything that its authors wrote about it.
import { commit } from '../../../git/commits';
import type { Git } from '../../../git/git';
import { keep } from '../../../git/refs';
import type { Patch } from '../../../team/merging/events';
import { someOf } from '../../../team/merging/remarks';
import type { RepositoryContext } from '../repository-context';

const CONTEXT_LINES = 6;
const LINE_LENGTH = 500;

/** A commit with the newer files. Its parent has the older ones, and before that comes only the user's own history. */
export async function blindCommit(context: RepositoryContext, { from, to }: Patch): Promise<string> {
  const { state } = context;
  const { git } = await context.repository();
  const head = state.result?.head;
  const before = from === head ? head : await commit(git, from, head, 'Before the change');
  const after = await commit(git, to, before, 'The change');
  await keep(git, state.id, after);
  return after;
}

/** Added lines get their number in the newer file, so that a finding can name one. */
function numbered(fileDiff: string): string {
  let next: number | undefined;
  const lines = fileDiff.split('\n').flatMap((whole) => {
    const line = whole.length > LINE_LENGTH ? `${whole.slice(0, LINE_LENGTH).toWellFormed()}…` : whole;
    const hunk = /^@@ -\S+ \+(\d+)/.exec(line);
    if (hunk) next = Number(hunk[1]);
    if (next === undefined) return /^(index|---|\+\+\+) /.test(line) ? [] : line;
    if (hunk || line === '') return line;
    const number = /^[ +]/.test(line) ? next++ : '';
    return `${line.startsWith('+') ? number : ''}\t${line}`;
  });
  return lines.join('\n');
}

/**
 * Includes the diffs of whole files while they fit, shortest first, so that one lockfile does not crowd out the code.
 */
export async function boundedDiff(git: Git, { from, to }: Patch, bytes: number): Promise<string> {
  const diff = ['diff-tree', '-r', '-p', '-M', '--irreversible-delete', `-U${CONTEXT_LINES}`, from, to];
  const files = (await git.line(['-c', 'core.quotePath=false', ...diff])).split(/\n(?=diff --git )/).map(numbered);
  let left = bytes;
  const shown = new Set(
    files.toSorted((a, b) => a.length - b.length).filter((file) => (left -= Buffer.byteLength(file)) >= 0),
  );
  const leftOut = files.filter((file) => !shown.has(file)).map((file) => /.* "?b\/(.*?)"?$/m.exec(file)?.[1] ?? '');
  const note = leftOut.length > 0 ? [`[Left out for their size, ${leftOut.length} files: ${someOf(leftOut)}]`] : [];
  return [...note, ...files.filter((file) => shown.has(file))].join('\n');
}
