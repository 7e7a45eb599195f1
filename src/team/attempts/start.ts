// Starting several attempts at a goal. Code does it, so the lead makes no request.
import { ensureGoal } from '../goals';
import { enlist } from '../members/roster';
import type { Change } from '../model/change';
import type { Profile } from '../model/events';
import { MUSTER } from '../model/names';
import { Refusal } from '../model/refusal';
import { openGoal, type Goal } from '../model/state';
import { excerpt } from '../model/text';
import { appendTask } from '../tasks/board';
import { MAX_ATTEMPTS, MIN_ATTEMPTS } from './state';

const SUBJECT_LENGTH = 80;

export const attemptName = (index: number): string => `attempt-${index + 1}`;

export function checkAttemptCount(count: number): void {
  if (Number.isInteger(count) && count >= MIN_ATTEMPTS && count <= MAX_ATTEMPTS) return;
  throw new Refusal('INVALID_ARGUMENT', `Ask for ${MIN_ATTEMPTS} to ${MAX_ATTEMPTS} attempts, not ${count}.`);
}

/**
 * Starts the goal, unless one is open. It is also used when the user takes another attempt after the goal has ended.
 */
export function startAttemptedGoal(change: Change, { text, attachments }: Pick<Goal, 'text' | 'attachments'>): void {
  if (openGoal(change.state)) return;
  ensureGoal(change, text);
  if (attachments.length > 0) change.emit({ type: 'goal-attached', attachments });
}

/** For a new team. Each task starts by itself, with the whole goal as its description. */
export function startAttempts(change: Change, goal: Pick<Goal, 'text' | 'attachments'>, profiles: Profile[]): void {
  const recruits = profiles.map((profile) => ({ profile }));
  const members = enlist(change, recruits, MAX_ATTEMPTS);
  startAttemptedGoal(change, goal);
  const subject = excerpt(goal.text, SUBJECT_LENGTH);
  const attempts = members.map(({ name }) => ({
    member: name,
    task: appendTask(change, MUSTER, { subject, description: goal.text, status: 'pending', owner: name }).id,
  }));
  change.emit({ type: 'attempts-started', attempts });
}
