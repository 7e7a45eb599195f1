// Actions that review a team's change, and apply, branch or discard it.
import type { Diff } from '../../engine/integration/result/review';
import { checkWritable, refusalFor } from '../../engine/storage/access';
import type { Team } from '../../engine/team';
import { wholePatch, type FileChange } from '../../git/commits';
import { Git } from '../../git/git';
import { checkNewBranch } from '../../git/refs';
import { openRepository } from '../../git/repository';
import { count } from '../../presentation/plain';
import { findAttempt, isRival } from '../../team/attempts/state';
import type { Verdict } from '../../team/merging/events';
import { isSameChange } from '../../team/merging/result';
import { commentOnTask } from '../../team/merging/rework';
import { isBusy, isFailure } from '../../team/merging/state';
import { Refusal } from '../../team/model/refusal';
import { reviewSentence } from '../../team/review/notices';
import { reviewStanding } from '../../team/review/standing';
import { findTask } from '../../team/tasks/board';
import { forgetComments } from '../kept-comments';
import { lastReviewed } from '../memory';
import type { Muster } from '../muster';
import { commitAsUser } from './commit';

/** What the user should know before they apply a change. */
export interface ApplyPreview {
  /** The change's current commit. More work may be merged while the user decides. */
  tip: string;
  /** True if the change has been updated since the user saw it. */
  isLater: boolean;
  /** Reasons not to apply the change, one sentence each. */
  doubts: string[];
  /** If only some files are chosen, the result of the check with only those files. */
  verdict?: Verdict;
  /** The files of `tip`, or the chosen ones. A file with a `power` always needs the user's confirmation. */
  changes: FileChange[];
}

/** The change of an archived team can still be applied. */
function checkApplicable({ whyReadOnly }: Team): void {
  if (whyReadOnly && whyReadOnly.kind !== 'archived') throw refusalFor(whyReadOnly);
}

const placeOf = (branch: string): string => (branch === 'HEAD' ? 'a detached HEAD' : `the branch ${branch}`);

export async function noteReviewed({ memory }: Muster, team: Team, tip: string | undefined): Promise<void> {
  await lastReviewed(team.id).set(memory, tip);
}

/**
 * Forgets which commit the user reviewed and their comments. Call it once the change is applied, discarded or deleted.
 */
export async function forgetReview(muster: Muster, team: Team): Promise<void> {
  await noteReviewed(muster, team, undefined);
  await forgetComments(muster, team.id);
}

/** Runs the check on the user's base with only these files of the change. Files that have passed are not checked again. */
export async function checkFiles({ integration }: Team, files: string[]): Promise<Verdict> {
  return integration.parts.check(integration.review.unapplied(), files);
}

/** Reuses a failure that the user has just been shown, instead of running the check again. */
function verdictOn(team: Team, files: string[]): Verdict | Promise<Verdict> {
  const known = team.integration.parts.standing(files);
  return typeof known === 'object' && isFailure(known) ? known : checkFiles(team, files);
}

/**
 * `seen` is the commit that was on display when the user pressed the button. If `chosen` lists only some of the files,
 * the check is first run on those.
 */
export async function previewApply(
  { memory }: Muster,
  team: Team,
  seen?: string,
  chosen?: string[],
): Promise<ApplyPreview> {
  checkApplicable(team);
  const { state, integration } = team;
  const result = integration.review.unapplied();
  const { tip, files } = result;
  const isLater = [seen, lastReviewed(team.id).get(memory)].some((one) => one && !isSameChange(result, one));
  const review = reviewStanding(state);
  const isUnfinished = isBusy(state) || state.openTasks.size > 0;
  const [{ changes }, switched] = await Promise.all([
    integration.review.diff(undefined, chosen),
    integration.review.branchSwitch(),
  ]);
  const ofPart = chosen && changes.length < files ? await verdictOn(team, chosen) : undefined;
  const verdict = ofPart ?? state.finalCheck.verdict;
  const isDoubted = isFailure(verdict) || (ofPart?.outcome === 'unchecked' && integration.parts.obstacle !== undefined);
  const doubts = [
    ...(isLater ? [`The change is no longer the one that you saw. It now has ${count(files, 'file')}.`] : []),
    ...(switched ? [`The team started from ${placeOf(switched.from)}, and you are on ${placeOf(switched.to)}.`] : []),
    ...(verdict && isDoubted ? [verdict.summary] : isUnfinished ? ['The team has not finished.'] : []),
    ...(ofPart?.flags ?? []).filter((flag) => !state.finalCheck.verdict?.flags?.some((known) => known.endsWith(flag))),
    ...(review?.status === 'blocked' ? [reviewSentence(review)] : []),
  ];
  return { tip, isLater, doubts, verdict: ofPart, changes };
}

/**
 * Returns the number of files written. Throws `LaterChange` if `tip` is out of date, and can also throw
 * `ConflictingEdits`.
 */
export async function applyChange(muster: Muster, team: Team, tip: string, chosen?: string[]): Promise<number> {
  checkApplicable(team);
  const files = await team.integration.review.apply(tip, chosen);
  // After a partial Apply the review is kept, so that the remaining files can still be told apart from later work.
  if (!team.state.result?.files) await forgetReview(muster, team);
  return files;
}

/** Returns the number of files restored. */
export const undoApply = (team: Team): Promise<number> => team.integration.review.undoApply();

/** The change that Review Changes shows, or that of one attempt, with its patch. */
export async function readChange(
  { state, integration }: Team,
  attempt?: string | number,
): Promise<Diff & { patch: Buffer }> {
  const diff = await integration.review.diff(attempt === undefined ? undefined : findAttempt(state, attempt).task);
  return { ...diff, patch: await wholePatch(new Git(diff.folder), diff) };
}

/** Validates a branch name as Create Branch would, before there is a change to put on the branch. */
export async function checkBranchName({ env }: Muster, name: string): Promise<void> {
  await checkNewBranch((await openRepository(env.workspace.root)).git, name);
}

export const suggestBranch = (team: Team): Promise<string> => team.integration.review.suggestBranch();

export async function createBranch(team: Team, name: string): Promise<void> {
  await team.integration.review.createBranch(name);
}

export async function discardChange(muster: Muster, team: Team): Promise<void> {
  checkWritable(team);
  await team.integration.review.discard();
  await forgetReview(muster, team);
}

/** Moves the team onto the user's latest files. Work that conflicts with them becomes a task. */
export async function catchUp(team: Team): Promise<void> {
  checkWritable(team);
  await team.integration.review.catchUp();
}

export interface LineComment {
  /** The task whose diff the comment is on. Without one, the comment goes to the task that last changed the line. */
  task?: string;
  /** The commit on the newer side of the diff. */
  newer: string;
  path: string;
  /** Counted from 1. */
  line: number;
  /** The line is on the older side. */
  isBefore: boolean;
  quote: string;
  text: string;
}

/** Reopens the task with the comment. Returns the task's id, and the member who got the comment. */
export async function commentOnLine(
  team: Team,
  { task: id, newer, ...comment }: LineComment,
): Promise<{ task: string; to: string }> {
  checkWritable(team);
  const { path, line, isBefore, quote } = comment;
  const task =
    id === undefined
      ? await team.integration.review.taskAt(newer, path, isBefore || !quote ? undefined : line)
      : findTask(team.state, id);
  if (isRival(team.state, task))
    throw new Refusal(
      'NOT_ALLOWED',
      `${task.owner ?? task.id} is not the chosen attempt. Take it first, then comment.`,
    );
  const { to } = await commitAsUser(team, (change) => commentOnTask(change, task, comment));
  return { task: task.id, to };
}
