import type { AttemptEvent, Choice } from '../attempts/events';
import { chosenAttempt, findAttempt, isWhollyUnapplied } from '../attempts/state';
import { known, leadOf, memberOf, taskOf, type Attempts, type TeamState } from '../model/state';

const startedAttempts = (state: TeamState): Attempts => known(state.attempts, 'an attempt');

export function applyAttemptEvent(state: TeamState, event: AttemptEvent): void {
  switch (event.type) {
    case 'attempts-started': {
      const all = event.attempts.map((one) => ({ task: taskOf(state, one.task), member: memberOf(state, one.member) }));
      state.attempts = { all, leadTurn: leadOf(state).turn };
      break;
    }
    case 'attempt-dropped':
      findAttempt(state, event.task).whyDropped = event.reason;
      break;
    case 'comparison-started':
      startedAttempts(state).comparison = event.comparison;
      break;
    case 'comparison-cancelled':
      startedAttempts(state).comparison = undefined;
      break;
    case 'attempt-assessed':
      findAttempt(state, event.task).assessment = event.assessment;
      break;
    case 'attempt-chosen':
      choose(state, event.choice);
      break;
  }
}

function choose(state: TeamState, choice: Choice): void {
  // The merged work of the previously chosen attempt is now back in its task's `work`.
  const former = chosenAttempt(state);
  if (former) former.task.merges = [];
  const chosen = findAttempt(state, choice.task);
  chosen.whyDropped = undefined;
  chosen.task.returns = 0;
  state.attempts = { all: startedAttempts(state).all, choice, leadTurn: leadOf(state).turn };
  state.edition++;
}

/** Call this before the team's change is discarded. */
export function noteDiscard(state: TeamState): void {
  const chosen = chosenAttempt(state);
  if (chosen && isWhollyUnapplied(state, chosen.task)) startedAttempts(state).isDiscarded = true;
}
