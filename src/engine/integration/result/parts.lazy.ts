// Making and checking a part of the team's change: its base, with only some of its files.
import { changesIn, commit, type FileChange } from '../../../git/commits';
import type { Git } from '../../../git/git';
import { treeWithOnly } from '../../../git/partial-trees';
import { keep } from '../../../git/refs';
import type { Patch, Verdict } from '../../../team/merging/events';
import { someOf, withFlags } from '../../../team/merging/remarks';
import { lastWhollyApplied, type TeamResult } from '../../../team/merging/result';
import { Refusal } from '../../../team/model/refusal';
import type { Checker } from '../checks/checker';
import type { RepositoryContext } from '../repository-context';

export { stepsAfter } from '../../../git/partial-trees';

export interface Part extends Patch {
  /** Includes both names of a renamed file. */
  paths: ReadonlySet<string>;
}

const namesOf = ({ path, oldPath = path }: FileChange): string[] => [path, oldPath];

/** The changes that `files` name, by their new or their old path. */
export function chosenAmong(changes: FileChange[], files: string[]): FileChange[] {
  if (files.length === 0) throw new Refusal('INVALID_ARGUMENT', 'No file is chosen.');
  const known = new Set(changes.flatMap(namesOf));
  const unknown = files.filter((file) => !known.has(file));
  if (unknown.length > 0) throw new Refusal('NOT_FOUND', `The change does not have ${someOf(unknown)}.`);
  const wanted = new Set(files);
  return changes.filter((change) => namesOf(change).some((name) => wanted.has(name)));
}

export async function treeOfPart(git: Git, whole: Patch, paths: ReadonlySet<string>): Promise<string> {
  const { tree, displaced } = await treeWithOnly(git, whole, paths);
  if (displaced.length === 0) return tree;
  throw new Refusal(
    'INVALID_ARGUMENT',
    `The chosen files replace other files, which you must choose too: ${someOf(displaced)}.`,
  );
}

/** Returns `undefined` if `files` are the whole change. */
export async function makePart(
  context: RepositoryContext,
  result: TeamResult,
  files: string[],
): Promise<Part | undefined> {
  const [whole, parent] = [{ from: result.base, to: result.tip }, lastWhollyApplied(result)];
  const { git } = await context.repository();
  const changes = await changesIn(git, whole, { renames: true });
  const chosen = chosenAmong(changes, files);
  if (chosen.length === changes.length) return undefined;
  const paths = new Set(chosen.flatMap(namesOf));
  const to = await commit(git, await treeOfPart(git, whole, paths), parent, 'The files that were chosen of a change');
  await keep(git, context.state.id, to);
  return { from: whole.from, to, paths };
}

export async function judgePart(checker: Checker, command: string, part: Patch): Promise<Verdict> {
  const verdict = checker.reasonToSkip(command) ?? (await checker.judge(command, part)).verdict;
  return withFlags(verdict, await checker.flagsOn(command, part));
}
