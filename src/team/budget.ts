// Pausing and resuming, and the request budget that pauses a team by itself.
import type { Change } from './change';
import type { Pause } from './events';
import { Refusal } from './refusal';
import { isActive, type Member, type TeamState } from './state';

/** `allowance` is the setting `muster.budget.requests`, here and below. */
export const requestLimit = (state: TeamState, allowance: number): number => allowance + state.budget.raisedBy;

export const isSpent = (state: TeamState, allowance: number): boolean =>
  state.budget.requests >= requestLimit(state, allowance);

/** Counts a request before it is sent. Says no if the team is paused, or pauses it because the budget is spent. */
export function spendRequest(change: Change, member: Member, allowance: number): boolean {
  if (isSpent(change.state, allowance)) pause(change, { cause: 'budget' });
  if (!isActive(change.state)) return false;
  change.emit({ type: 'request-started', member: member.name });
  return true;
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
  if (isSpent(state, allowance))
    change.emit({ type: 'budget-raised', requests: state.budget.requests - state.budget.raisedBy });
  resume(change, allowance);
}
