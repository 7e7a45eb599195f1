// The user's own choice of an attempt, in place of the judge's or of an earlier one.
import type { Patch } from '../merging/events';
import { unapplied } from '../merging/result';
import { isBusy } from '../merging/state';
import type { Change } from '../model/change';
import { Refusal } from '../model/refusal';
import { known, type Attempt, type TeamState } from '../model/state';
import { chooseAttempt } from './choice';
import { startAttemptedGoal } from './start';
import { chosenAttempt, isWhollyUnapplied } from './state';

/** The chosen attempt is already in the user's files, so another would be added to it instead of replacing it. */
export class AttemptApplied extends Refusal {
  static override readonly className = 'AttemptApplied';

  constructor(
    { member }: Attempt,
    readonly canBeUndone: boolean,
  ) {
    const remedy = canBeUndone ? 'Undo that Apply first.' : 'You can still read the diff of each attempt.';
    super(
      'BLOCKED',
      `Your files already contain the change of ${member.name}, so no other attempt can take its place. ${remedy}`,
    );
  }
}

function whyNotTakeable(state: TeamState, attempt: Attempt): Refusal | undefined {
  const { task, member } = attempt;
  const chosen = chosenAttempt(state);
  const isDiscarded = state.attempts?.isDiscarded;
  if (attempt === chosen && !isDiscarded)
    return new Refusal('INVALID_TRANSITION', `${member.name} is already the chosen attempt.`);
  if (!chosen && (task.status === 'in_progress' || task.status === 'pending'))
    return new Refusal('BLOCKED', `${member.name} is still at work. Wait for it, or stop it first.`);
  if (!task.work && attempt !== chosen) return new Refusal('NOT_FOUND', `${member.name} has handed in no change.`);
  if (chosen?.task.merges[0] && !isDiscarded && !isWhollyUnapplied(state, chosen.task))
    return new AttemptApplied(chosen, isTakeableAfterUndo(state, attempt));
  if (chosen && isBusy(state))
    return new Refusal('BLOCKED', `${state.name} is still working on its change. Let it finish first.`);
  const hasLaterWork = state.result && unapplied(state.result).some((merge) => merge.task !== chosen?.task.id);
  return hasLaterWork
    ? new Refusal('BLOCKED', `The change of "${state.name}" holds later work, which would be lost. Discard it first.`)
    : undefined;
}

/** Whether undoing the last Apply would help. It would not if that Apply brought in only later work. */
function isTakeableAfterUndo(state: TeamState, attempt: Attempt): boolean {
  const { result } = state;
  if (!result?.undo) return false;
  return !whyNotTakeable({ ...state, result: { ...result, base: result.undo.base, undo: undefined } }, attempt);
}

export function checkTakeable(state: TeamState, attempt: Attempt): void {
  const refusal = whyNotTakeable(state, attempt);
  if (refusal) throw refusal;
}

/** Also true if an Apply has to be undone first. */
export function canBeTaken(state: TeamState, attempt: Attempt): boolean {
  const refusal = whyNotTakeable(state, attempt);
  return !refusal || (refusal instanceof AttemptApplied && refusal.canBeUndone);
}

/**
 * `formerWork` is all the work of the previously chosen attempt. A goal that had ended starts again, so that the new
 * change gets its own final check, review and report.
 */
export function takeAttempt(change: Change, attempt: Attempt, formerWork: Patch | undefined): void {
  const { state } = change;
  checkTakeable(state, attempt);
  const former = chosenAttempt(state);
  if (former?.task.merges[0]) change.emit({ type: 'result-discarded' });
  if (former && formerWork) change.emit({ type: 'work-kept', task: former.task.id, work: formerWork });
  startAttemptedGoal(change, known(state.goals[0], 'a goal'));
  chooseAttempt(change, { task: attempt.task.id, by: 'user', reason: 'The user chose it.' });
}
