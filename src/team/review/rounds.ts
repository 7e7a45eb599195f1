// When work is reviewed, and what follows from a verdict.
import { notify } from '../mail/mailbox';
import { titled } from '../mail/notices';
import { dismissJudge, startJudge, whyNoVerdict, type JudgeBrief } from '../members/judges';
import { unapplied } from '../merging/result';
import { ownerForRework, reworkTask } from '../merging/rework';
import type { Change } from '../model/change';
import { LEAD, MUSTER } from '../model/names';
import { isGone, isHosted, known, leadOf, memberOf, openGoal, taskOf } from '../model/state';
import type { Member, Task, TeamState } from '../model/state';
import type { Finding, ReviewRecord, ReviewVerdict } from './events';
import { findingsToMend } from './notices';
import { blockingIn, isCurrent } from './standing';

/** How often in one goal the findings on the same work go back to its owners. */
const MAX_ROUNDS = 2;

export const VERDICT_TOOL = 'submit_review';

/** A review that is ready to start, or the reason why it cannot. */
export type PreparedReview = Pick<ReviewRecord, 'commit' | 'task'> & ({ brief: JudgeBrief } | { whyNot: string });

export const mayBeReviewed = (state: TeamState): boolean =>
  openGoal(state)?.reviewFrom !== undefined && isHosted(leadOf(state));

export function startReview(change: Change, prepared: PreparedReview): void {
  const { commit, task } = prepared;
  const review = change.state.reviews.length;
  const reviewer = 'brief' in prepared ? startJudge(change, prepared.brief).name : undefined;
  change.emit({ type: 'review-started', commit, task, reviewer });
  if ('whyNot' in prepared) change.emit({ type: 'review-ended', review, whyNot: prepared.whyNot });
}

export const reviewBy = ({ reviews }: TeamState, { name }: Member): ReviewRecord =>
  known(
    reviews.findLast(({ reviewer }) => reviewer === name),
    `the review of ${name}`,
  );

export function endReview(change: Change, reviewer: Member, verdict: ReviewVerdict): void {
  const { state } = change;
  const review = reviewBy(state, reviewer);
  const blocking = blockingIn(verdict.findings);
  const rounds = state.reviews.filter((one) => one.isSentBack && one.goal === review.goal && one.task === review.task);
  // Work that has been changed meanwhile gets a review of its own, which is told of these findings.
  const isSentBack = blocking.length > 0 && rounds.length < MAX_ROUNDS && isCurrent(state, review);
  change.emit({ type: 'review-ended', review: review.index, verdict, isSentBack });
  dismissJudge(change, reviewer);
  if (isSentBack) sendBack(change, review, blocking);
}

/**
 * The task in which to fix a finding. If there is none, the finding goes to the lead, which needs no task to change its
 * own work.
 */
function taskToMend(state: TeamState, review: ReviewRecord, finding: Finding): Task | undefined {
  const merged = new Set(state.result && unapplied(state.result).map(({ task }) => task));
  const id = review.task ?? finding.task ?? (merged.size === 1 ? [...merged][0] : undefined);
  const task = id === undefined ? undefined : taskOf(state, id);
  if (!task || task.status === 'deleted') return undefined;
  return review.task === undefined && ownerForRework(state, task) === LEAD ? undefined : task;
}

function sendBack(change: Change, review: ReviewRecord, findings: Finding[]): void {
  const tasks = findings.map((finding) => taskToMend(change.state, review, finding));
  for (const task of new Set(tasks)) {
    const own = findings.filter((_finding, index) => tasks[index] === task);
    if (task) reworkTask(change, task, MUSTER, findingsToMend(titled(task), own));
    else notify(change, LEAD, 'wakeup', findingsToMend('the change', own));
  }
}

/** Ends the reviews whose reviewer has gone without a verdict. */
export function settleReviews(change: Change): void {
  for (const { index, reviewer = '' } of [...change.state.openReviews]) {
    const judge = memberOf(change.state, reviewer);
    if (isGone(judge)) change.emit({ type: 'review-ended', review: index, whyNot: whyNoVerdict(judge) });
  }
}
