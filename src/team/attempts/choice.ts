// Dropping an attempt, and choosing the one that is merged.
import { markRead } from '../mail/receipts';
import { dismissJudge } from '../members/judges';
import { stopMember } from '../members/roster';
import type { Change } from '../model/change';
import { Refusal } from '../model/refusal';
import { inboxOf, isGone, memberOf, type Attempt } from '../model/state';
import type { Choice } from './events';
import { attemptsOf, contenders, findAttempt } from './state';

export const PICK_TOOL = 'pick_attempt';

/** Its work so far stays with its task, where the user can still read it and take it. */
export function dropAttempt(change: Change, { task, member }: Attempt, reason: string): void {
  change.emit({ type: 'attempt-dropped', task: task.id, reason });
  stopMember(change, member);
}

export function cancelComparison(change: Change): void {
  const { state } = change;
  const comparison = state.attempts?.comparison;
  if (!comparison) return;
  change.emit({ type: 'comparison-cancelled' });
  const judge = memberOf(state, comparison.judge);
  if (!isGone(judge)) dismissJudge(change, judge);
}

/** Sends the chosen work through the merge queue again. Its author stays on the team, in case the work is sent back. */
export function chooseAttempt(change: Change, choice: Choice): void {
  const { state } = change;
  const chosen = findAttempt(state, choice.task);
  const { task, member } = chosen;
  cancelComparison(change);
  for (const other of contenders(state)) {
    if (other !== chosen && other.task.status === 'in_progress')
      dropAttempt(change, other, `It was stopped when the user took ${member.name}.`);
  }
  change.emit({ type: 'attempt-chosen', choice });
  for (const other of attemptsOf(state)) if (other !== chosen) stopMember(change, other.member);
  if (choice.by === 'user' && isGone(member)) {
    // Mail that arrived after it stopped would wake it now, when it has no task in progress.
    markRead(change, [...inboxOf(state, member.name).queued]);
    change.emit({ type: 'member-reseated', profile: member.profile });
  }
  if (task.status !== 'verifying')
    change.emit({ type: 'task-changed', id: task.id, fields: { status: 'verifying', owner: member.name } });
}

export const labelOf = (index: number): string => String.fromCharCode('A'.charCodeAt(0) + index);

/** Records the judge's verdict, which names the attempts by their labels (A, B and so on). */
export function pickAttempt(
  change: Change,
  { best, assessments }: { best: string; assessments: { change: string; text: string }[] },
): void {
  const comparison = change.state.attempts?.comparison;
  if (comparison?.judge !== change.by) throw new Refusal('INVALID_TRANSITION', 'The comparison is over.');
  const labels = comparison.candidates.map((_, index) => labelOf(index));
  const taskOf = (written: string): string => {
    const label = written
      .replace(/^\s*change\b/i, '')
      .trim()
      .toUpperCase();
    const task = comparison.candidates[labels.indexOf(label)];
    if (task !== undefined) return task;
    throw new Refusal('INVALID_ARGUMENT', `There is no change ${JSON.stringify(written)}. Use ${labels.join(', ')}.`);
  };
  const task = taskOf(best);
  const assessed = assessments.map((one) => ({ task: taskOf(one.change), assessment: one.text }));
  for (const one of assessed) change.emit({ type: 'attempt-assessed', ...one });
  const reason = `A judge chose it from ${labels.length} attempts, without knowing their authors.`;
  chooseAttempt(change, { task, by: 'judge', reason });
}
