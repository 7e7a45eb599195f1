// What a call that only reads may change: the record of what its caller knows.
import type { Change } from '../team/model/change';
import { LEAD, USER } from '../team/model/names';
import { isHosted, memberOf } from '../team/model/state';
import type { Call } from './tool';

/**
 * Whether what the caller reads counts as received. Whoever merely acts in a hosted member's name must not take
 * mail, results or news away from its session, and a team that can only be read keeps no receipts.
 */
export const givesReceipts = ({ team, caller, open, byAgent }: Call): boolean =>
  !team.whyReadOnly &&
  (open !== undefined || byAgent === true || caller === USER || !isHosted(memberOf(team.state, caller)));

/** The lead has seen the board for itself, and need not be woken to hear of it. */
export function hearNews(change: Change, call: Call): void {
  if (call.caller === LEAD && change.state.news.tasks.size > 0 && givesReceipts(call))
    change.emit({ type: 'news-heard' });
}
