// Budgets: whether a member may make a model request, the count of those that it makes, and pausing and resuming.
import { notify } from './mail/mailbox';
import { holdIfLooping } from './members/loops';
import { holderOf, taskInHand } from './merging/state';
import type { Change } from './model/change';
import type { Charge, Pause } from './model/events';
import { USER } from './model/names';
import { Refusal } from './model/refusal';
import { isActive, mayWork, type Member, type TeamState } from './model/state';
import { MEASURES, shareText, type Measure } from './model/spend';

/** The settings `muster.budget.*`. A measure that is absent has no limit. */
export type Allowance = Partial<Record<Measure, number>>;

const WARN_AT = 0.8;

export const limitOf = ({ budget }: TeamState, allowance: Allowance, measure: Measure): number | undefined =>
  allowance[measure] && allowance[measure] + budget.raisedBy[measure];

const hasUsed = (state: TeamState, allowance: Allowance, measure: Measure, share: number): boolean =>
  state.budget.used[measure] >= share * (limitOf(state, allowance, measure) ?? Infinity);

export const spentMeasures = (state: TeamState, allowance: Allowance): Measure[] =>
  MEASURES.filter((measure) => hasUsed(state, allowance, measure, 1));

export const isRunningLow = (state: TeamState, allowance: Allowance): boolean =>
  MEASURES.some((measure) => hasUsed(state, allowance, measure, WARN_AT));

export const standingText = (state: TeamState, allowance: Allowance, measures: Measure[]): string =>
  measures.map((measure) => shareText(state.budget.used, measure, limitOf(state, allowance, measure))).join(' and ');

/** Tells the user once for each limit that the team comes near. */
export function warnIfLow(change: Change, allowance: Allowance): void {
  const { state } = change;
  for (const measure of MEASURES) {
    const limit = limitOf(state, allowance, measure);
    if (limit === undefined || state.budget.warnedOf[measure] === limit) continue;
    if (!hasUsed(state, allowance, measure, WARN_AT) || hasUsed(state, allowance, measure, 1)) continue;
    const warning = `The team has used ${standingText(state, allowance, [measure])} for this goal. It pauses at the limit.`;
    change.emit({ type: 'budget-warned', measure, limit, message: notify(change, USER, 'quiet', warning).id });
  }
}

export function pause(change: Change, why: Pause): void {
  if (isActive(change.state)) change.emit({ type: 'team-paused', pause: why });
}

export function resume(change: Change, allowance: Allowance): void {
  const { state } = change;
  const spent = spentMeasures(state, allowance);
  if (state.pause?.cause === 'budget' && spent.length > 0) {
    throw new Refusal(
      'LIMIT',
      `The team has used ${standingText(state, allowance, spent)}. Run "Muster: Raise Budget and Resume", ` +
        `or raise ${spent.map((measure) => `muster.budget.${measure}`).join(' and ')}.`,
    );
  }
  if (state.pause) change.emit({ type: 'team-resumed' });
}

/** Grants one more allowance, from here on, of each measure that is spent. It is for this goal only. */
export function raiseBudget(change: Change, allowance: Allowance): void {
  const { state } = change;
  for (const measure of spentMeasures(state, allowance)) {
    change.emit({ type: 'budget-raised', measure, to: state.budget.used[measure] });
  }
  resume(change, allowance);
}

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
