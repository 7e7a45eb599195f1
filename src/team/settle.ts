// What follows by itself from any change. It runs at the end of every commit, so a crash can never fall in between.
import type { Change } from './change';
import { startReadyTasks } from './dispatch';
import { finishGoalIfMet } from './goals';
import { notify } from './mailbox';
import { LEAD } from './names';
import { boardDigest } from './notices';
import { stopMember } from './roster';
import { inboxOf, isIdle, leadOf } from './state';
import { wakeSummoned } from './turns';

export function settle(change: Change): void {
  const { state } = change;
  // Members are stopped here and not by team_shutdown, so that a lead who called it gets that call's true result first.
  if (state.archived) for (const member of state.roster) stopMember(change, member);
  if (state.archived || state.pause) return;
  startReadyTasks(change);
  wakeSummoned(change);
  if (state.working.size === 0 && isIdle(state, leadOf(state))) comeToRest(change);
}

function comeToRest(change: Change): void {
  const { state } = change;
  const hasMail = state.news.mail && inboxOf(state, LEAD).queued.size > 0;
  if (!hasMail && state.news.tasks.size === 0) {
    finishGoalIfMet(change);
    return;
  }
  if (state.news.tasks.size > 0) notify(change, LEAD, 'wakeup', boardDigest(state));
  change.emit({ type: 'news-heard' });
  change.emit({ type: 'turn-started', member: LEAD });
}
