// A call that only reads can still change one thing, which is the record of what its caller has seen.
import type { Change } from '../team/model/change';
import { LEAD, USER } from '../team/model/names';
import { isHosted, memberOf } from '../team/model/state';
import type { Call } from './tool';

/**
 * Whether what the caller reads is marked as received. A caller that only acts in a hosted member's name must not take
 * mail, results or news away from that member's session. A read-only team marks nothing.
 */
export const givesReceipts = ({ team, caller, open, byAgent }: Call): boolean =>
  !team.whyReadOnly &&
  (open !== undefined || byAgent === true || caller === USER || !isHosted(memberOf(team.state, caller)));

/** The lead has seen the board for itself, and need not be woken to hear of it. */
export function hearNews(change: Change, call: Call): void {
  if (call.caller === LEAD && change.state.news.tasks.size > 0 && givesReceipts(call))
    change.emit({ type: 'news-heard' });
}
