// Whether a member may make a model request, and the count of those that it makes.
import { pause, resume, spentMeasures, warnIfLow, type Allowance } from './budget';
import type { Change } from './model/change';
import type { Charge } from './model/events';
import { holdIfLooping } from './members/loops';
import { holderOf, taskInHand } from './merging/state';
import { mayWork, type Member } from './model/state';

export interface Bounds {
  budget: Allowance;
  maxExchanges: number;
  /** The repository's own settings that the user has yet to agree to or to turn down. */
  unanswered: { key: string; value: unknown }[];
}

/** A request that has been counted, with an estimate of its input. */
export interface PendingCharge {
  member: string;
  task?: string;
  estimate?: Charge;
}

/** It may pause the team or hold the member. After a yes, count the request in the same commit. */
export function mayRequest(change: Change, member: Member, { budget, maxExchanges, unanswered }: Bounds): boolean {
  if (unanswered.length > 0) pause(change, { cause: 'settings' });
  if (spentMeasures(change.state, budget).length > 0) pause(change, { cause: 'budget' });
  if (mayWork(change.state, member)) holdIfLooping(change, member, maxExchanges);
  return mayWork(change.state, member);
}

/** After the settings have changed. A budget that is raised in the repository's settings waits for agreement first. */
export function reconsiderPause(change: Change, { budget, unanswered }: Bounds): void {
  const cause = change.state.pause?.cause;
  if (cause !== 'budget' && cause !== 'settings') return;
  if (unanswered.length > 0) {
    if (cause === 'budget') change.emit({ type: 'team-paused', pause: { cause: 'settings' } });
  } else if (cause === 'settings' || spentMeasures(change.state, budget).length === 0) {
    resume(change, budget);
  }
}

/** The input is charged at once, so that a crash loses no count. With no `estimate` the request cannot be metered. */
export function countRequest(change: Change, { name }: Member, { budget }: Bounds, estimate?: Charge): PendingCharge {
  const pendingCharge = { member: name, task: taskInHand(change.state, holderOf(change.state, name))?.id, estimate };
  change.emit({ type: 'request-started', ...pendingCharge });
  warnIfLow(change, budget);
  return pendingCharge;
}

/** Replaces the estimate with what the whole request came to. */
export function settleCharge(
  change: Change,
  pendingCharge: PendingCharge,
  { budget }: Bounds,
  total: Charge,
  isExact: boolean,
): void {
  const { member, task, estimate } = pendingCharge;
  const correction = {
    tokens: total.tokens - (estimate?.tokens ?? 0),
    cost: (total.cost ?? 0) - (estimate?.cost ?? 0),
  };
  change.emit({ type: 'request-ended', member, task, correction, isExact });
  warnIfLow(change, budget);
}
