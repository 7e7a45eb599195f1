// Budgets: whether a member may make a model request, the count of those that it makes, and pausing and resuming.
import { canDoWithout } from './attempts/state';
import { notify } from './mail/mailbox';
import { holdIfLooping } from './members/loops';
import { stopMember } from './members/roster';
import { holderOf, taskInHand } from './merging/state';
import type { Change } from './model/change';
import type { Charge, Pause } from './model/events';
import { USER } from './model/names';
import { Refusal } from './model/refusal';
import { isActive, mayWork, type Member, type TeamState } from './model/state';
import { amountText, MEASURES, shareText, type Budget, type Measure } from './model/spend';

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

/**
 * Handles a problem that blocks one member's next request, usually by pausing the team. A judge, or an attempt that the
 * team can do without, is stopped instead, so that the others can continue.
 */
export function pauseFor(change: Change, member: Member, why: Pause, problem: string): void {
  if (member.profile.judge ?? (why.cause === 'model' && canDoWithout(change.state, member)))
    stopMember(change, member, problem);
  else pause(change, why);
}

export function resume(change: Change, allowance: Allowance): void {
  const { state } = change;
  const spent = spentMeasures(state, allowance);
  if (state.pause?.cause === 'budget' && spent.length > 0) {
    const settings = spent.map((measure) => `muster.budget.${measure}`).join(' and ');
    const orSettings = spent.some((measure) => state.chosenBudget?.[measure]) ? '' : `, or raise ${settings}`;
    throw new Refusal(
      'LIMIT',
      `The team has used ${standingText(state, allowance, spent)}. Run "Muster: Raise Budget and Resume"${orSettings}.`,
    );
  }
  if (state.pause) change.emit({ type: 'team-resumed' });
}

/**
 * For each spent measure, grants the full allowance again, counted from what is used now. It applies to this goal only.
 */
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
  /** The budgets and permissions that are not valid, each with a sentence that says why. */
  invalidLimits?: { key: string; text: string }[];
}

/** The pause that the settings call for, if any. */
function settingsPause({ unanswered, invalidLimits = [] }: Bounds): Pause | undefined {
  if (invalidLimits.length > 0) return { cause: 'settings', detail: invalidLimits.map(({ text }) => text).join(' ') };
  return unanswered.length > 0 ? { cause: 'settings' } : undefined;
}

/** Call this before work that starts without a model request, and so without `mayRequest`. */
export function pauseIfLimitIsInvalid(change: Change, bounds: Bounds): void {
  const why = settingsPause(bounds);
  if (why?.detail !== undefined) pause(change, why);
}

/** A request that has been counted, with an estimate of its input. */
export interface PendingCharge {
  member: string;
  task?: string;
  estimate?: Charge;
}

/**
 * Whether the member may make a request. It may pause the team or hold the member. If it returns true, count the
 * request in the same commit.
 */
export function mayRequest(change: Change, member: Member, bounds: Bounds): boolean {
  const { budget, maxExchanges } = bounds;
  const why = settingsPause(bounds);
  if (why) pause(change, why);
  if (spentMeasures(change.state, budget).length > 0)
    pauseFor(change, member, { cause: 'budget' }, 'The budget was spent');
  if (mayWork(change.state, member)) holdIfLooping(change, member, maxExchanges);
  return mayWork(change.state, member);
}

/**
 * Call this after the settings change. A budget raised in the repository's settings needs the user's agreement first.
 */
export function reconsiderPause(change: Change, bounds: Bounds): void {
  const { budget } = bounds;
  const { cause, detail } = change.state.pause ?? {};
  if (cause !== 'budget' && cause !== 'settings') return;
  const why = settingsPause(bounds);
  if (why) {
    if (cause === 'budget' || detail !== why.detail) change.emit({ type: 'team-paused', pause: why });
  } else if (cause === 'settings' || spentMeasures(change.state, budget).length === 0) {
    resume(change, budget);
  }
}

export const unpricedText = (limit: number, models: string[]): string =>
  `The cost budget of ${amountText('cost', limit)} cannot be enforced: Muster knows no price for ${models.join(' or ')}.`;

/**
 * The warning that the cost budget cannot count a request. It is given only for the goal's first such request of each
 * kind, or if the budget is new.
 */
function whyUncounted(
  { used, warnedOf }: Budget,
  { name, profile }: Member,
  limit: number,
  estimate?: Charge,
  model = profile.model ?? `the model of ${profile.host}`,
): string | false {
  const isNews = (missed: number): boolean => missed === 0 || warnedOf.cost === undefined;
  if (!estimate) {
    const cause = `${profile.host} reports no usage for it`;
    return (
      isNews(used.unmetered) &&
      `The cost budget of ${amountText('cost', limit)} cannot be enforced for a turn of ${name}: ${cause}.`
    );
  }
  return (
    estimate.cost === undefined &&
    isNews(used.unpriced) &&
    `${unpricedText(limit, [model])} ` +
      'Its requests count only if its provider reports their cost, or you give it a price in muster.prices.'
  );
}

function warnIfUncounted(change: Change, member: Member, { cost }: Allowance, estimate?: Charge, model?: string): void {
  const { warnedOf } = change.state.budget;
  const warning = cost !== undefined && whyUncounted(change.state.budget, member, cost, estimate, model);
  if (!warning) return;
  const message = notify(change, USER, 'quiet', warning).id;
  // Keep the recorded limit unchanged, so that the user is still warned when the team nears the real one.
  change.emit({ type: 'budget-warned', measure: 'cost', limit: warnedOf.cost ?? 0, message });
}

/**
 * The input is charged at once, so that a crash loses no count. With no `estimate` the request cannot be metered.
 * `model` is the name that its price goes by, if that is not the member's model.
 */
export function countRequest(
  change: Change,
  member: Member,
  { budget }: Bounds,
  estimate?: Charge,
  model?: string,
): PendingCharge {
  const { name } = member;
  warnIfUncounted(change, member, budget, estimate, model);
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
