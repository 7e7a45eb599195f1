// How a wait for a provider is shown. It needs no answer, but the user can end it.
import type { Team } from '../../engine/team';
import type { Retry } from '../../team/model/provider-events';
import { clockText } from '../../team/model/time-text';
import type { Wording } from './question';

/**
 * One entry for each model that members are waiting for. There are none if no process runs the team, because nothing is
 * retried then.
 */
export function retryWordings({ state, restriction }: Team): Wording[] {
  if (restriction && restriction.kind !== 'elsewhere') return [];
  const soonest = new Map<string, Retry>();
  for (const { retry, hold } of state.working) {
    if (retry && hold === undefined && retry.at < (soonest.get(retry.model)?.at ?? Infinity))
      soonest.set(retry.model, retry);
  }
  return [...soonest.values()].map((retry) => ({
    key: `retry-${retry.model}`,
    kind: 'retry',
    icon: 'history',
    title: `Next try at ${clockText(retry.at)}`,
    description: retry.words,
    sentence: retryText(retry),
    buttons: [
      { title: 'Retry Now', command: 'muster.retryNow' },
      { title: 'Change Model…', command: 'muster.changeModel' },
    ],
    target: { model: retry.model },
  }));
}

export const retryText = ({ problem, at }: Retry): string => `${problem}. The next try is at ${clockText(at)}.`;
