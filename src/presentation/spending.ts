// What has been spent, in words. A figure that is an estimate, or that leaves something out, says so.
import type { Team } from '../engine/team';
import { limitOf } from '../team/budget';
import { MEASURES, shareText, type Measure, type Spend } from '../team/model/spend';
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
