// Pausing and resuming, and the budgets that pause a team by themselves.
import type { Change } from './model/change';
import type { Pause } from './model/events';
import { notify } from './mail/mailbox';
import { USER } from './model/names';
import { Refusal } from './model/refusal';
import { MEASURES, shareText, type Measure } from './spend';
import { isActive, type TeamState } from './model/state';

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
