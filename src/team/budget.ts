// Pausing and resuming, and the request budget that pauses a team by itself.
import type { Change } from './change';
import type { Pause } from './events';
import { Refusal } from './refusal';
import { isActive, type TeamState } from './state';

/** `allowance` is the setting `muster.budget.requests`, here and below. */
export const requestLimit = (state: TeamState, allowance: number): number => allowance + state.budget.raisedBy;

export const isSpent = (state: TeamState, allowance: number): boolean =>
  state.budget.requests >= requestLimit(state, allowance);

/** Says no if the team is paused, or pauses it because the budget is spent. After a yes, count the request in the same commit. */
export function mayRequest(change: Change, allowance: number): boolean {
  if (isSpent(change.state, allowance)) pause(change, { cause: 'budget' });
  return isActive(change.state);
}

export function pause(change: Change, why: Pause): void {
  if (isActive(change.state)) change.emit({ type: 'team-paused', pause: why });
}

export function resume(change: Change, allowance: number): void {
  const { state } = change;
  if (state.pause?.cause === 'budget' && isSpent(state, allowance)) {
    throw new Refusal(
      'LIMIT',
      `The team has made all ${requestLimit(state, allowance)} requests of its budget. ` +
        'Run "Muster: Raise Budget and Resume", or raise muster.budget.requests.',
    );
  }
  if (state.pause) change.emit({ type: 'team-resumed' });
}

/** Grants one more allowance from here on, for this goal only. */
export function raiseBudget(change: Change, allowance: number): void {
  const { state } = change;
  if (isSpent(state, allowance)) {
    change.emit({ type: 'budget-raised', requests: state.budget.requests - state.budget.raisedBy });
  }
  resume(change, allowance);
}
