// What requests have used, for a goal, a member or a task.

export interface Spend {
  requests: number;
  tokens: number;
  /** In US dollars. */
  cost: number;
  /** How many of the requests have tokens that Muster estimated, because the provider has not reported them. */
  estimated: number;
  /** How many went to a model with no price, and so are missing from the cost. */
  unpriced: number;
  /** How many were turns of an agent, which are missing from the tokens and the cost. */
  unmetered: number;
}

export const noSpend = (): Spend => ({ requests: 0, tokens: 0, cost: 0, estimated: 0, unpriced: 0, unmetered: 0 });

export function addSpend(total: Spend, more: Partial<Spend>): void {
  total.requests += more.requests ?? 0;
  total.tokens += more.tokens ?? 0;
  total.cost += more.cost ?? 0;
  total.estimated += more.estimated ?? 0;
  total.unpriced += more.unpriced ?? 0;
  total.unmetered += more.unmetered ?? 0;
}

export const MEASURES = ['requests', 'tokens', 'cost'] as const;
export type Measure = (typeof MEASURES)[number];

/** What is spent and granted since the user last gave a goal to a team at rest. */
export interface Budget {
  used: Spend;
  raisedBy: Record<Measure, number>;
  /** The limit that the user was last warned of. */
  warnedOf: Partial<Record<Measure, number>>;
}

export const freshBudget = (): Budget => ({
  used: noSpend(),
  raisedBy: { requests: 0, tokens: 0, cost: 0 },
  warnedOf: {},
});

export function amountText(measure: Measure, amount: number): string {
  if (measure === 'cost') return `$${amount.toFixed(amount > 0 && amount < 0.01 ? 4 : 2)}`;
  return `${amount.toLocaleString('en-US')} ${amount === 1 ? measure.slice(0, -1) : measure}`;
}

/** As in "400 of 500 requests", or "about $4.10 of $5.00". */
export function shareText(used: Spend, measure: Measure, limit?: number): string {
  const amount = amountText(measure, used[measure]);
  const about = measure === 'cost' || (measure === 'tokens' && used.estimated > 0) ? 'about ' : '';
  return about + (limit === undefined ? amount : `${amount.split(' ')[0] ?? ''} of ${amountText(measure, limit)}`);
}
