// What has been spent, in words. A figure that is an estimate, or that leaves something out, says so.
import type { Team } from '../engine/team';
import { PRICE_LIST } from '../models/prices';
import type { Price } from '../models/usage';
import { limitOf, unpricedText } from '../team/budget';
import { MODEL_HOST } from '../team/model/names';
import { MEASURES, shareText, type Measure, type Spend } from '../team/model/spend';
import { isGone } from '../team/model/state';
import { count } from './plain';

/** The requests come first. A measure of which nothing is known is left out, unless it has a limit. */
function spendParts(spend: Spend, limit: (measure: Measure) => number | undefined = () => undefined): string[] {
  const { unmetered, unpriced } = spend;
  const shown = MEASURES.filter((measure) => measure === 'requests' || spend[measure] > 0 || limit(measure));
  return [
    ...shown.map((measure) => shareText(spend, measure, limit(measure))),
    ...(unpriced > 0 && shown.includes('cost') ? [`${count(unpriced, 'request')} with no price`] : []),
    ...(unmetered > 0 ? [`${count(unmetered, 'agent turn')} not metered`] : []),
  ];
}

export const spendText = (spend: Spend): string => spendParts(spend).join(' · ');

export const budgetParts = ({ state, env }: Team): string[] =>
  spendParts(state.budget.used, (measure) => limitOf(state, env.settings().budget, measure));

/** Says at the start of a goal whether its cost can be counted, and how old the prices are. It may be empty. */
export function priceNotice(team: Team): string {
  const { budget, prices } = team.settings();
  const sessions = team.state.roster.filter((member) => !isGone(member) && member.profile.host === MODEL_HOST);
  const withoutOwnPrice = [...new Set(sessions.flatMap(({ profile }) => profile.model ?? []))].filter(
    (ref) => !prices[ref],
  );
  const unpriced = withoutOwnPrice.filter((ref) => !team.env.listPrice(ref));
  return [
    budget.cost !== undefined && unpriced.length > 0 && unpricedText(budget.cost, unpriced),
    unpriced.length < withoutOwnPrice.length && `Cost is calculated from the list prices of ${PRICE_LIST.date}.`,
  ]
    .filter(Boolean)
    .join(' ');
}

/** `isOwn` means that the price comes from `muster.prices`. */
export function priceText(price: Price | undefined, isOwn: boolean): string {
  if (!price) return 'no price';
  const dollars = (amount = 0): string => `$${Number(amount.toPrecision(4))}`;
  const parts = [
    (price.input ?? price.output) !== undefined && `${dollars(price.input)} in, ${dollars(price.output)} out`,
    price.request !== undefined && `${dollars(price.request)} a request`,
  ];
  return `${parts.filter(Boolean).join(', ') || '$0'} (${isOwn ? 'yours' : 'list'})`;
}

export const PRICES_SOURCE =
  `Prices are US dollars for a million tokens. List prices are those of ${PRICE_LIST.date}, ` +
  `from ${PRICE_LIST.name} ${PRICE_LIST.version}. Prices that you set in muster.prices replace them.`;
