// What follows from the merge queue's verdicts, and from the final check's.
import { isRival } from '../attempts/state';
import { liveOwner } from '../tasks/board';
import type { Change } from '../model/change';
import { notify, post } from '../mail/mailbox';
import { ANYONE, hasAuthority, LEAD, MUSTER, USER } from '../model/names';
import { Refusal } from '../model/refusal';
import { isHosted, leadOf, type Task } from '../model/state';
import type { Merge, Verdict } from './events';
import { finalCheckFailed, keepsComingBack, workReturned } from './notices';
import { isFailure, taskInHand } from './state';

/**
 * The lead is told after this many failures of a task. After this many of the final check, further ones go only to the
 * user.
 */
export const PATIENCE = 3;

/** There is no verdict on a task that has changed no file. */
export function passTask(change: Change, { id, owner, verdict: earlier }: Task, verdict: Verdict | undefined): void {
  change.emit({ type: 'work-judged', task: id, verdict: verdict ?? (isFailure(earlier) ? undefined : earlier) });
  change.emit({ type: 'task-changed', id, fields: { status: 'completed' } });
  // A lead need not be woken because its own task passed, unless the work is flagged.
  if (!hasAuthority(owner ?? '') || verdict?.flags) change.emit({ type: 'news-noted', task: id });
  const { commands, problem } = change.state.trial;
  const hasPassed = verdict?.outcome === 'passed' || verdict?.outcome === 'flaky';
  if (problem && hasPassed) change.emit({ type: 'trial-ended', commands });
}

export function noteMerges(change: Change, merges: Merge[], files: number): void {
  if (merges.length === 0) return;
  change.emit({ type: 'work-merged', merges, files });
  requestFinalCheck(change);
}

/**
 * Sends a task back to its owner. An owner that has started another task gets this one afterwards, since a worktree
 * holds the work of only one task.
 */
export function returnTask(change: Change, task: Task, verdict: Verdict): void {
  const { state } = change;
  const owner = liveOwner(state, task) ?? ANYONE;
  change.emit({ type: 'work-judged', task: task.id, verdict });
  // At the point where another task would need the lead's help, an attempt is dropped instead.
  const isLast = isRival(state, task) && task.returns >= PATIENCE;
  const goesOn = owner !== ANYONE && !taskInHand(state, owner) && !isLast;
  change.emit({ type: 'task-changed', id: task.id, fields: { status: goesOn ? 'in_progress' : 'pending', owner } });
  if (goesOn) {
    const content = workReturned(task, verdict);
    post(change, {
      from: MUSTER,
      to: owner,
      delivery: owner === USER ? 'quiet' : 'wakeup',
      content,
      instruction: !hasAuthority(owner) || undefined,
    });
  } else {
    change.emit({ type: 'news-noted', task: task.id });
  }
  if (isLast || task.returns % PATIENCE !== 0) return;
  if (hasAuthority(owner)) notify(change, USER, 'quiet', keepsComingBack(task, verdict));
  else notify(change, LEAD, 'wakeup', keepsComingBack(task, verdict));
}

export function requestFinalCheck(change: Change): void {
  if (!change.state.finalCheck.isDue) change.emit({ type: 'final-check-requested' });
}

/** The mail is quiet, so that it reaches the lead in one turn with the news of the board. */
export function endFinalCheck(change: Change, verdict: Verdict): void {
  const { state } = change;
  change.emit({ type: 'final-check-ended', verdict });
  const isForLead = state.finalCheck.failures <= PATIENCE || !isHosted(leadOf(state));
  if (isFailure(verdict) && isForLead) notify(change, LEAD, 'quiet', finalCheckFailed(verdict));
}

export const ACCEPTED: Verdict = { outcome: 'accepted', summary: 'The user accepted it, although it did not pass.' };

/** No tool leads here: only the user's own action in the editor does. */
export function overruleFinalCheck(change: Change, action: 'retry' | 'accept'): void {
  const { verdict } = change.state.finalCheck;
  if (!isFailure(verdict)) {
    throw new Refusal(
      'INVALID_TRANSITION',
      'The check of the whole change has not failed, so there is nothing to retry or accept.',
    );
  }
  if (action === 'retry') requestFinalCheck(change);
  else endFinalCheck(change, { ...ACCEPTED, flags: verdict?.flags });
}
